import gzip
import os
import random
import shutil
from collections import Counter
from functools import partial
from unittest.mock import patch

import imagecodecs
import numpy as np
import pydicom
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset

from readtrace.cases.models import Image, Patient, Study
from tests.cases.importing import BY_IMAGE, counts, everything, stored_files
from tests.support.dicoms import make_dataset, noise, packaged, write_dicom
from tests.support.shared import shared_path
from tests.support.site import at_once, on_both_databases, on_one_database


def as_shown(site):
    """The next case's frames, in order, as the viewer fetches them."""
    site.add_cases(0)
    task = site.lead.next_task(site.project_id)
    orders = {image.id: image.frame_order for image in site.all(Image)}
    paths = [
        f"/api/ui/reads/{task['read_id']}/images/{image['id']}/frames/{number + 1}"
        for image in task["images"]
        for number in orders[image["id"]]
    ]
    return np.array([imagecodecs.jpeg2k_decode(site.lead.http.get(path).content) for path in paths])


def test_the_sample_radiograph_reaches_the_viewer_exactly(site):
    site.import_(packaged("RG1_UNCR.dcm"))
    assert np.array_equal(as_shown(site)[0], pydicom.dcmread(packaged("RG1_UNCR.dcm")).pixel_array)


@on_one_database
def test_every_frame_of_a_colour_cine_reaches_the_viewer(site, tmp_path):
    frames = noise(1, (5, 20, 30, 3), np.uint8)
    site.import_(write_dicom(tmp_path / "cine", frames, photometric="RGB"))
    assert np.array_equal(as_shown(site), frames)


def test_slices_are_ordered_by_position_whatever_their_names_and_numbers(site, tmp_path):
    volume = noise(1, (6, 8, 8), np.int16)
    series = {"StudyInstanceUID": "1.2", "SeriesInstanceUID": "1.2.3", "InstanceNumber": 1}
    series["ImageOrientationPatient"] = [1, 0, 0, 0, 0, -1]  # coronal: the normal is +y
    paths = [
        write_dicom(tmp_path / str(name), volume[k], ImagePositionPatient=[0, 4 * k - 10, -k], **series)
        for name, k in enumerate([3, 0, 5, 1, 4, 2])
    ]
    assert counts(site.import_(*paths)) == (6, 0, 0, 1)
    assert np.array_equal(as_shown(site), volume)


@on_one_database
def test_a_shuffled_public_ct_equals_its_nifti_copy_voxel_for_voxel(site):
    paths = sorted(shared_path("ct_chest").iterdir())
    random.Random(0).shuffle(paths)
    assert counts(site.import_(*paths)) == (60, 0, 1, 1)
    header = Dataset.from_json(site.all(Image)[0].header)
    units = as_shown(site) * float(header.RescaleSlope) + float(header.RescaleIntercept)

    nifti = gzip.decompress(shared_path("nifti/ct_chest.nii.gz").read_bytes())
    kind = {4: "<i2", 8: "<i4", 16: "<f4"}[int.from_bytes(nifti[70:72], "little")]
    assert np.array_equal(units, np.frombuffer(nifti, kind, offset=352).reshape(units.shape))


def test_what_anonymisers_leave_is_all_imported_and_none_is_merged(site, tmp_path):
    bare = make_dataset(noise(1))
    bare.file_meta = FileMetaDataset()
    bare.save_as(tmp_path / "no-meta", implicit_vr=True, little_endian=True)
    for seed in (2, 3):
        blank = make_dataset(noise(seed), StudyInstanceUID="", SeriesInstanceUID="", SOPInstanceUID="")
        blank.preamble = bytes(128)
        blank.save_as(tmp_path / f"blank-{seed}")
        write_dicom(tmp_path / f"one-uid-{seed}", noise(seed), SOPInstanceUID="1.2.3")
    write_dicom(tmp_path / os.fsdecode(b"latin-\xe9"), noise(4))
    assert counts(site.import_(*(path for path in tmp_path.iterdir() if path.is_file()))) == (6, 0, 0, 6)
    assert len(site.all(Patient)) == 6


def test_a_second_run_or_another_encoding_adds_nothing_but_another_project_gets_its_own(site):
    paths = [packaged(f"MR_small{name}.dcm") for name in ("", "_RLE", "_bigendian", "_jpeg_ls_lossless")]
    assert counts(site.import_(*paths)) == (1, 3, 0, 1)
    before = stored_files(site)
    assert counts(site.import_(*paths)) == (0, 4, 0, 1)
    assert stored_files(site) == before
    assert counts(site.other_project().import_(*paths)) == (1, 3, 0, 1)


@on_both_databases
def test_two_imports_of_one_folder_at_once_make_each_case_once(site, tmp_path):
    paths = [write_dicom(tmp_path / str(seed), noise(seed)) for seed in range(8)]
    reports = at_once([partial(site.import_, *paths)] * 2)
    assert (sum(report.imported for report in reports), len(site.all(Image))) == (8, 8)


@on_one_database
def test_an_unreadable_file_is_refused_by_name_and_the_rest_are_imported(site, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "dangling").symlink_to(tmp_path / "nothing")
    retired = pydicom.dcmread(packaged("JPEG-lossy.dcm"))
    retired.file_meta.TransferSyntaxUID = uid.UID("1.2.840.10008.1.2.4.53")
    retired.save_as(tmp_path / "retired")
    reasons = {
        packaged("MR_truncated.dcm"): "cut short",
        packaged("test-SR.dcm"): "no image in it",
        tmp_path / "retired": "is not supported",
        tmp_path / "empty": "empty",
        tmp_path / "dangling": "cannot be read",
    }
    report = site.import_(*reasons, packaged("CT_small.dcm"))
    assert counts(report) == (1, 0, 5, 1)
    for refusal, (path, reason) in zip(report.refused, reasons.items(), strict=True):
        assert (refusal.file, reason in refusal.reason) == (str(path), True), refusal


def test_a_case_is_a_study_or_an_image_as_the_protocol_says(site, tmp_path):
    paths = [
        write_dicom(tmp_path / str(seed), noise(seed), PatientID="P", StudyInstanceUID=study)
        for seed, study in enumerate(["1.1", "1.1", "1.2"])
    ]
    assert site.import_(*paths).cases == 2
    assert (len(site.all(Patient)), len(site.all(Study))) == (1, 2)
    assert site.other_project(protocol=BY_IMAGE).import_(*paths).cases == 3


@on_one_database
def test_where_a_case_is_an_image_a_scan_is_one_case_and_each_radiograph_of_a_series_its_own(site, tmp_path):
    for seed, modality in enumerate(["CT"] * 3 + ["DX"] * 2):
        series = {"StudyInstanceUID": "1.1", "SeriesInstanceUID": "1.2" if modality == "CT" else "1.3"}
        write_dicom(tmp_path / "in" / str(seed), noise(seed), Modality=modality, **series)
    site.other_project(protocol=BY_IMAGE).import_(tmp_path / "in")
    assert sorted(Counter(image.case_id for image in site.all(Image)).values()) == [1, 1, 3]


@on_one_database
def test_slices_at_one_position_follow_their_instance_numbers(site, tmp_path):
    volume = noise(1, (3, 8, 8))
    series = {"StudyInstanceUID": "1.2", "SeriesInstanceUID": "1.2.3", "ImagePositionPatient": [0, 0, 5]}
    series["ImageOrientationPatient"] = [1, 0, 0, 0, 1, 0]
    for name, k in enumerate([2, 0, 1]):
        write_dicom(tmp_path / "in" / str(name), volume[k], InstanceNumber=k + 9, **series)
    site.import_(tmp_path / "in")
    assert np.array_equal(as_shown(site), volume)


@on_one_database
def test_each_lossless_copy_of_a_public_slice_is_a_duplicate_and_each_retired_mode_is_refused(site):
    report = site.import_(shared_path("encodings"))
    refused = [refusal.file.rpartition("/")[2] for refusal in report.refused]
    assert "CT_JPEGProcess6_8.dcm" in refused
    assert (len(refused), report.imported + report.skipped) == (2, 14)
    assert report.skipped >= 9


def test_a_dry_run_stores_nothing_and_says_what_the_real_run_then_does(site, tmp_path):
    folder, study = tmp_path / "in", {"PatientID": "P", "StudyInstanceUID": "1.1"}
    site.import_(write_dicom(folder / "there", noise(0), **study))
    write_dicom(folder / "same study", noise(1), **study)
    for seed in range(2, 8):
        write_dicom(folder / f"{seed}", noise(seed), StudyInstanceUID=f"1.{seed % 2 + 2}")
    write_dicom(folder / "held", noise(8), BurnedInAnnotation="YES")
    for name in ("a twin", "z twin"):
        write_dicom(folder / name, noise(9), SOPInstanceUID="1.9")
    shutil.copy(folder / "2", folder / "z copy")
    (folder / "notes").write_text("No image.")
    before = everything(site)

    with patch("readtrace.cases.imports.batches.MAX_FILES", 3):  # what it remembers must outlast a batch
        predicted = site.import_(folder, dry_run=True)
    assert everything(site) == before
    assert (counts(predicted), predicted.held) == ((9, 3, 1, 5), 1)
    assert site.import_(folder) == predicted
    assert len(stored_files(site)) == 10


def test_a_case_that_a_reader_has_begun_takes_no_more_files_and_the_lead_is_told(site, tmp_path):
    study = {"PatientID": "P", "StudyInstanceUID": "1.1"}
    first, second, late = (write_dicom(tmp_path / str(seed), noise(seed), **study) for seed in range(3))
    site.import_(first)
    site.add_cases(0)
    assert counts(site.import_(second)) == (1, 0, 0, 1)
    read_id = site.lead.next_task(site.project_id)["read_id"]

    for dry_run in (True, False):
        (refusal,) = site.import_(first, late, dry_run=dry_run).refused
        assert (refusal.file, "case 1, which a reader has begun" in refusal.reason) == (str(late), True)
    assert len(site.lead.get(f"/reads/{read_id}/task")["images"]) == len(stored_files(site)) == 2


@on_one_database
def test_the_case_list_shows_what_is_held_and_a_thumbnail_of_nothing_that_is(site, tmp_path):
    ramp = np.tile(np.arange(0, 256, 4, dtype=np.uint8), (48, 1))
    site.import_(
        write_dicom(tmp_path / "open", ramp, photometric="MONOCHROME1"),
        write_dicom(tmp_path / "held", BurnedInAnnotation="YES"),
    )
    shown, held = site.lead.get(f"{site.path}/cases")["items"]
    assert [(case["images"], case["held_images"]) for case in (shown, held)] == [(1, 0), (0, 1)]
    assert site.lead.get(f"{site.path}/progress")["held_cases"] == 1

    def thumbnail(project, case):
        return project.lead.http.get(f"/api/ui{project.path}/cases/{case['id']}/thumbnail")

    picture = imagecodecs.png_decode((reply := thumbnail(site, shown)).content)
    assert reply.headers["vary"] == "cookie"  # or the browser's next user could have it from the cache
    assert picture[0, 0] > 250 > 5 > picture[0, -1]
    assert thumbnail(site, held).status_code == thumbnail(site.other_project(), shown).status_code == 404


def test_no_identifier_is_in_any_stored_byte_or_any_log(site, tmp_path, capfd):
    root = "1.2.826.0.1.99887766"
    dataset = make_dataset(
        PatientName="MADEUP^NAME",
        PatientID="MADEUP-ID",
        PatientBirthDate="19310415",
        SeriesDescription="MADEUP",
        ViewPosition="MADEUP",
        Modality="MADEUP",
        StudyInstanceUID=f"{root}.1",
        SeriesInstanceUID=f"{root}.2",
        SOPInstanceUID=f"{root}.3",
    )
    inner = dataset
    for _ in range(3):
        inner.ContentSequence = [inner_item := Dataset()]
        inner = inner_item
    inner.PersonName = "MADEUP^NESTED"
    dataset.private_block(0x0009, "MADEUP", create=True).add_new(1, "LO", "MADEUP")
    dataset.preamble, dataset.file_meta.SourceApplicationEntityTitle = b"MADEUP".ljust(128), "MADEUP"
    dataset.save_as(tmp_path / "image", enforce_file_format=True)
    assert site.import_(tmp_path / "image").imported == 1

    stored = b"".join(path.read_bytes() for path in stored_files(site, below=""))
    stored += repr([everything(site), capfd.readouterr()]).encode()
    assert b"MONOCHROME2" in stored
    for identifier in (b"MADEUP", b"19310415", root.encode()):
        assert identifier not in stored
