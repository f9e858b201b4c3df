"""One DICOM file to a `DecodedImage`."""

from readtrace.imaging.decoded import DecodedImage, Hints
from readtrace.imaging.depth import Fitted, fit_colour, fit_grey
from readtrace.imaging.dicom.attributes import Attributes
from readtrace.imaging.dicom.colour import apply_palette
from readtrace.imaging.dicom.deidentify import Deidentifier
from readtrace.imaging.dicom.geometry import attributes_by_frame, frame_order, geometry_of, position_in_series
from readtrace.imaging.dicom.parsing import DicomFile, parse
from readtrace.imaging.dicom.pixels import read_pixels
from readtrace.imaging.dicom.presentation import display_of
from readtrace.imaging.pseudonyms import keyed

_MODALITY = "00080060"
_DEVICE = ("Manufacturer", "ManufacturerModelName", "DeviceSerialNumber", "StationName")
_SHEET_KEYS = "PatientID AccessionNumber StudyID StudyInstanceUID SeriesInstanceUID SOPInstanceUID StudyDate"
_LAST_SHEET_KEY = 0x00200010
_IDENTITY = """
    PatientName OtherPatientNames PatientBirthName PatientID OtherPatientIDs AccessionNumber
    PatientBirthDate StudyDate SeriesDate AcquisitionDate ContentDate
    ReferringPhysicianName PerformingPhysicianName OperatorsName
"""


def decode_dicom(content: bytes, key: bytes, hints: Hints) -> DecodedImage:
    file = parse(content)
    attributes = file.attributes
    values, form = read_pixels(file)
    if form.is_palette:
        fitted = Fitted(apply_palette(values, attributes), exact=values)
    else:
        fitted = fit_colour(values, bits=form.bits_stored) if form.samples == 3 else fit_grey(values)
    by_frame = attributes_by_frame(attributes, len(values))
    geometry = geometry_of(by_frame, len(values))
    deidentifier = Deidentifier(attributes, key, hints.patient_id)
    header = deidentifier.header()
    device = [attributes.text(keyword) for keyword in _DEVICE]
    return DecodedImage(
        pixels=fitted.pixels,
        exact=fitted.exact,
        display=display_of(by_frame, fitted, form, geometry),
        geometry=geometry,
        frame_order=frame_order(by_frame, geometry, len(values)),
        header=header,
        modality=header[_MODALITY]["Value"][0] if _MODALITY in header else None,
        series_number=float(attributes.number("SeriesNumber")),
        position=float(position_in_series(attributes, geometry)),
        study_time=deidentifier.study_time(),
        patient_key=deidentifier.patient_key,
        study_key=keyed(key, attributes.text("StudyInstanceUID")),
        series_key=keyed(key, attributes.text("SeriesInstanceUID")),
        image_key=keyed(key, attributes.text("SOPInstanceUID")),
        device_key=keyed(key, "\0".join(device) if any(device) else ""),
        sheet_keys={keyword: keyed(key, text) for keyword, text in _identifiers(attributes).items()},
        hold=_hold(file),
        identity=_identity(attributes),
    )


def identifiers_in(start_of_file: bytes) -> dict[str, str]:
    return _identifiers(parse(start_of_file, last_tag=_LAST_SHEET_KEY).attributes)


def _identifiers(attributes: Attributes) -> dict[str, str]:
    return {keyword: text for keyword in _SHEET_KEYS.split() if (text := attributes.in_own_script(keyword))}


def _hold(file: DicomFile) -> str | None:
    attributes = file.attributes
    answer = attributes.term("BurnedInAnnotation")
    if answer == "NO":
        return None
    if answer in ("YES", "Y"):
        return "its header declares burned-in text"
    kind = file.sop_class.name
    if attributes.term("Modality") in ("US", "IVUS") or "Ultrasound" in kind or " US " in kind:
        return "an ultrasound image whose header does not rule out burned-in text"
    # A file that has lost its class still shows what it is by saying how it was converted.
    converted = not file.sop_class.keyword and "ConversionType" in attributes
    if "Secondary Capture" in kind or converted or attributes.term("Modality") == "SC":
        return "a secondary capture whose header does not rule out burned-in text"
    return None


def _identity(attributes: Attributes) -> tuple[str, ...]:
    texts = [attributes.in_own_script(keyword) for keyword in _IDENTITY.split()]
    texts += [item.in_own_script("PatientID") for item in attributes.items("OtherPatientIDsSequence")]
    return tuple(dict.fromkeys(part for text in texts for part in text.split("\\") if part))
