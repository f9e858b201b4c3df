"""Files of many frames: the order shown, the numbers recorded, and cine."""

import time
from itertools import groupby, pairwise

import numpy as np
import pydicom
import pytest
from playwright.sync_api import expect

from tests.support import browser as web
from tests.support.dicoms import packaged, write_dicom
from tests.support.pictures import pane_colours
from tests.support.services import wait_for
from tests.support.viewing import seek


def middle_grey(page):
    web.sharp(page)
    colours, _ = pane_colours(page)
    return colours[colours.shape[0] // 2, colours.shape[1] // 2, 0]


def frames_under_the_pointer(tables):
    resting = [row for row in tables["pointer"] if row["screen_y"] == 400]
    return [list(rows) for _, rows in groupby(resting, lambda row: row["frame"])]


def test_frames_are_shown_by_position_and_recorded_by_their_source_number(browser, room):
    """The packaged enhanced CT, with four flat frames that are stored out of order."""
    image, heights = pydicom.dcmread(packaged("eCT_Supplemental.dcm")), [10, 30, 0, 20]
    groups = [
        pydicom.dcmread(packaged("eCT_Supplemental.dcm")).PerFrameFunctionalGroupsSequence[0] for _ in heights
    ]
    for group, z in zip(groups, heights, strict=True):
        group.PlanePositionSequence[0].ImagePositionPatient = [0, 0, z]
    image.PerFrameFunctionalGroupsSequence, image.NumberOfFrames = groups, 4
    image.PixelData = np.repeat(np.array(heights, "<u2") + 1050, 512 * 512).tobytes()
    image.save_as(room.folder / "enhanced.dcm")
    page = room.offer(room.folder).begin(browser)
    page.mouse.move(683, 400)
    greys = [middle_grey(page)]
    for shown in (2, 3, 4):
        page.mouse.wheel(0, 120)
        expect(page.get_by_test_id("position")).to_have_text(f"{shown} of 4")
        greys.append(middle_grey(page))
    _, tables = room.finish(page)

    recorded = [heights[rows[0]["frame"]] for rows in frames_under_the_pointer(tables)]
    assert recorded in ([0, 10, 20, 30], [30, 20, 10, 0])
    # The file's intercept is -1024, and its window is 102 wide about 49.
    assert greys == pytest.approx([255 * (0.5 + (z + 26 - 48.5) / 101) for z in recorded], abs=1)


def test_a_cine_plays_scrubs_and_slows_under_a_still_pointer_and_the_replay_follows(browser, room):
    frames = np.broadcast_to(np.arange(20, 220, 10, np.uint8)[:, None, None, None], (20, 48, 64, 3)).copy()
    write_dicom(room.folder / "cine.dcm", frames, photometric="RGB", Modality="US", FrameTime=100)
    page = room.offer(room.folder).begin(browser)
    position = page.get_by_test_id("position")
    page.get_by_label("Frame", exact=True).fill("15")
    expect(position).to_have_text("15 of 20")
    assert middle_grey(page) == 160
    page.mouse.move(683, 400)
    page.keyboard.press("Comma")
    expect(page.get_by_label("Speed")).to_have_value("0.5")
    began = time.monotonic()
    page.keyboard.press("KeyC")
    greys = {160}  # a busy machine drops frames, and the seventh must be past the loop's end
    wait_for(lambda: greys.add(middle_grey(page)) or len(greys) == 7, "the cine")
    page.keyboard.press("KeyC")
    played_s = time.monotonic() - began
    web.settle(page)
    read_id, tables = room.finish(page)

    played = [rows[0] for rows in frames_under_the_pointer(tables)]
    assert {row["source"] for row in played[1:]} == {"still"}
    # No faster than half the file's rate. cine.test.ts holds it to the rate itself, on a clock of its own.
    assert sum((after["frame"] - one["frame"]) % 20 for one, after in pairwise(played)) <= 5 * played_s
    assert any(after["frame"] < one["frame"] for one, after in pairwise(played))  # it loops

    room.replay(page, read_id)
    for row in (played[-2], played[-4]):
        seek(page, row["t"] + 0.005)
        expect(position).to_have_text(f"{row['frame'] + 1} of 20")
        assert any(middle_grey(page) == 20 + 10 * row["frame"] for _ in range(20))
    assert page.problems == []
