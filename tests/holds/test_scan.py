"""Scanning pixels for the header's identity. Every identity here is made up."""

import sys

import numpy as np
import pydicom
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readtrace.cases.models import Image
from readtrace.core.errors import UnavailableError
from readtrace.imaging.decoding import decode_file
from readtrace.imaging.ocr import shows_identity
from readtrace.imaging.ocr_matching import Identity
from tests.support.dicoms import packaged, write_dicom
from tests.support.held import burn
from tests.support.shared import shared_path
from tests.support.site import on_one_database

HEADER = ["MÜLLER-ØSTBY^Zoé^^Dr", "00482913", "19570309"]
NOBODY = {"PatientName": "EXAMPLETON^ADA", "PatientID": "QX482913", "PatientBirthDate": "19570309"}


@pytest.mark.parametrize(
    "line",
    [
        *(
            "Zoe Muller",
            "MUELLER, Z.",
            "0STBY",
            "oestby",
            "MU11ER",
            "MULER [F]",
            "Name:MULLERZOE",
            "M U L L E R",
        ),
        *("ID:00482913", "482913", "OO4829I3", "MRN0048Z913F", "0048 2918"),
        *("1957-03-09", "09.03.1957", "DOB03/09/1957", "3/9/57", "570309", "O9-MAR-1957", "March 9th, 1957"),
        *("9. März 1957", "9 de marzo de 1957", "1957年3月9日"),
    ],
)
def test_the_identity_is_found_however_it_is_spelled_or_misread(line):
    assert Identity(HEADER).is_in(line)


@pytest.mark.parametrize(
    "line",
    [
        "L",
        "R",
        "PORTABLE",
        "AP UPRIGHT",
        "Dr",
        "ZOOM",
        "MI 1.2 TIs 0.3",
        "48",
        "1957",
        "09.04.1957",
        "13/9/57",
        "",
    ],
)
def test_markers_and_other_numbers_are_not_the_identity(line):
    assert not Identity(HEADER).is_in(line)


def test_short_names_count_together_or_in_a_script_without_spaces():
    assert Identity(["LI^BO"]).is_in("Bo Li")
    assert not Identity(["LI^BO"]).is_in("LI")
    assert Identity(["Yamada^Tarou=山田^太郎"]).is_in("患者山田様")
    assert not Identity(["WRIGHT^AL"]).is_in("RIGHT")
    assert not Identity(["ANONYMOUS^PATIENT", "0", "000000", "", "^^^"])


@given(st.lists(st.text(max_size=30), max_size=3), st.text(max_size=30))
def test_any_header_and_any_line_can_be_compared_and_a_line_never_hides_an_id(values, line):
    assert Identity([*values, "482913"]).is_in(f"{line} 482913")


def ground(*frames):
    return np.broadcast_to(np.linspace(800, 1600, 480).astype(np.uint16), (*frames, 240, 480)).copy()


def scan(tmp_path, pixels, **attributes):
    return shows_identity(
        decode_file(write_dicom(tmp_path / "x.dcm", pixels, **NOBODY | attributes), key=b"k")
    )


@pytest.mark.parametrize("quarter_turns", [1, 2])
def test_turned_dark_text_is_read(tmp_path, quarter_turns):
    assert scan(tmp_path, burn(ground(), "Ada Exampleton", (4, 4), value=0, quarter_turns=quarter_turns))


def test_a_lone_small_line_on_a_large_radiograph_is_read(tmp_path):
    pixels = pydicom.dcmread(packaged("RG1_UNCR.dcm")).pixel_array
    assert scan(tmp_path, burn(pixels, "EXAMPLETON, ADA", (150, 300), value=pixels.max(), size_px=20))


def test_text_on_one_frame_of_a_cine_is_read(tmp_path):
    cine = ground(9)
    cine[2] = burn(cine[2], "ID QX482913", (4, 4), value=1700)
    assert scan(tmp_path, cine)


def test_text_that_the_files_window_hides_is_read(tmp_path):
    pixels = burn(ground(), "born 09.03.1957", (300, 100), value=4000)
    assert scan(tmp_path, pixels, WindowCenter=850, WindowWidth=100)


def test_markers_and_another_name_hold_nothing(tmp_path):
    assert not scan(tmp_path, burn(ground(), "L\nPORTABLE\nJohn Sampleworth", (4, 4), value=4000))


def test_an_image_one_pixel_wide_is_scanned(tmp_path):
    assert not scan(tmp_path, np.arange(900, dtype=np.uint16).reshape(900, 1))


@on_one_database
def test_a_scan_holds_the_radiograph_with_a_name_in_it_and_keeps_nothing_that_it_read(site, capfd):
    report = site.import_(*sorted(shared_path("cxr").iterdir()), scan_pixels=True)
    assert (report.imported, report.held) == (5, 2)
    assert {image.source_name: image.hold for image in site.all(Image) if image.hold} == {
        "pseudo_phi_burned_in.dcm": "its pixels show the identity in its header",
        "nih_google_wrapped.dcm": "a secondary capture whose header does not rule out burned-in text",
    }
    stored = (path.read_bytes() for path in site.installation.settings.data_dir.rglob("*") if path.is_file())
    everything = (b"".join(stored) + "".join(capfd.readouterr()).encode()).upper()
    assert not [text for text in (b"DAVIDSON", b"06.16.1976", b"SEMI-UPRIGHT") if text in everything]


@on_one_database
def test_without_the_extra_a_scan_imports_nothing_and_says_what_to_install(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with pytest.raises(UnavailableError, match=r"\[ocr\]"):
        site.import_(write_dicom(site.folder / "x.dcm"), scan_pixels=True)
    assert not site.all(Image)
