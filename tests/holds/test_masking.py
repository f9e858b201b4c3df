"""A release rewrites the stored pixels. The expected ones come from pydicom or are made here."""

import itertools

import numpy as np
import pydicom
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydicom.pixels import apply_color_lut

from readtrace.cases.holds_job import carry_out
from readtrace.cases.images import exact_key
from readtrace.cases.models import Image
from readtrace.core.storage_folder import FolderStorage
from readtrace.imaging.codecs import decode_exact
from readtrace.imaging.masking import Rectangle, cover
from readtrace.jobs.models import Job, Queue
from readtrace.jobs.queue import LeaseLostError
from tests.support.dicoms import noise, packaged
from tests.support.held import TOP, Review, image_files, stored_pixels, write_held
from tests.support.site import make_past, on_one_database

sides = st.integers(0, 11), st.integers(0, 7), st.integers(1, 12), st.integers(1, 8)


@given(st.lists(st.tuples(*sides), max_size=3))
def test_exactly_the_pixels_whose_centres_lie_in_a_rectangle_are_covered(boxes):
    rectangles = [Rectangle(x_px=x, y_px=y, width_px=w, height_px=h) for x, y, w, h in boxes]
    covered = cover(np.ones((2, 8, 12, 3)), rectangles, 0)
    for row, column in itertools.product(range(8), range(12)):
        inside = any(x < column + 0.5 < x + w and y < row + 0.5 < y + h for x, y, w, h in boxes)
        assert (covered[:, row, column] == (not inside)).all()


@on_one_database
def test_colour_cine_is_masked_in_all_120_frames_and_other_pixels_are_unchanged(site):
    path = packaged("color3d_jpeg_baseline.dcm")
    expected = pydicom.dcmread(path).pixel_array
    assert len(expected) == 120
    assert expected[:, :40].any()
    assert site.import_(path).held == 1
    before, review = image_files(site.installation), Review(site)
    (image_id,) = review.ids()
    review.release({"x_px": 0, "y_px": 0, "width_px": 640, "height_px": 40})
    expected[:, :40] = 0
    np.testing.assert_array_equal(stored_pixels(site.installation, image_id), expected)
    after = image_files(site.installation)
    assert len(after) == 120
    assert not set(before.values()) & set(after.values())


@on_one_database
def test_a_palette_image_is_masked_in_its_colours_and_in_its_indices(site):
    source = pydicom.dcmread(path := packaged("OBXXXX1A_rle_2frame.dcm"))
    site.import_(path)
    review = Review(site)
    (image_id,) = review.ids()
    colours = stored_pixels(site.installation, image_id)
    assert np.abs(colours - apply_color_lut(source.pixel_array, source) / 257).max() <= 1
    review.release({"x_px": 10, "y_px": 2, "width_px": 300, "height_px": 50})
    indices = source.pixel_array
    assert indices[:, 2:52, 10:310].any()
    indices[:, 2:52, 10:310] = colours[:, 2:52, 10:310] = 0
    np.testing.assert_array_equal(stored_pixels(site.installation, image_id), colours)
    np.testing.assert_array_equal(
        decode_exact(site.installation.storage.get(exact_key(image_id, 1))), indices
    )
    assert len(image_files(site.installation)) == 3


@pytest.mark.parametrize(
    ("dtype", "attributes", "black"),
    [
        (np.uint8, {}, np.min),
        (np.uint16, {"photometric": "MONOCHROME1"}, np.max),
        (np.int16, {"RescaleSlope": 1, "RescaleIntercept": -1024}, np.min),
        (np.int16, {"RescaleSlope": -1, "RescaleIntercept": 0}, np.max),
    ],
)
@on_one_database
def test_a_grey_mask_is_black_in_either_polarity(site, dtype, attributes, black):
    pixels = noise(1, (3, 48, 64), dtype)
    site.import_(write_held(site.folder, pixels, **attributes))
    review = Review(site)
    (image_id,) = review.ids()
    review.release(TOP, {"x_px": 63, "y_px": 47, "width_px": 1, "height_px": 1})
    pixels[:, :8] = pixels[:, 47, 63] = black(pixels[0])
    np.testing.assert_array_equal(stored_pixels(site.installation, image_id), pixels)


class Killed(BaseException):
    pass


@on_one_database
def test_a_job_killed_at_any_step_opens_nothing_unmasked_and_is_finished_by_the_next(site, monkeypatch):
    originals = [noise(seed, (2, 48, 64)) for seed in (1, 2)]
    installation, steps_left = site.installation, 0

    def fatal(method):
        def step(*args):
            nonlocal steps_left
            if (steps_left := steps_left - 1) == 0:
                raise Killed
            return method(*args)

        return step

    for owner, name in ((FolderStorage, "put"), (FolderStorage, "erase"), (type(site.db), "write")):
        monkeypatch.setattr(owner, name, fatal(getattr(owner, name)))

    for fatal_step in itertools.count(1):
        project = site.other_project(f"Killed at step {fatal_step}")
        earlier = image_files(installation).keys()
        project.import_(*(write_held(project.folder, originals[n], name=f"{n}.dcm") for n in (0, 1)))
        unmasked = image_files(installation).keys() - earlier
        review = Review(project)
        items = review.sheet()["items"]
        review.draw(TOP)
        review.decide()
        lease, steps_left = site.take(Queue.DEFAULT), fatal_step
        try:
            carry_out(installation, lease)
            break
        except Killed:
            left = unmasked & image_files(installation).keys()
        assert not [image for image in site.all(Image) if not image.hold and image.id in "".join(left)]
        make_past(site.db, Job.due_at)
        site.run_jobs()
        with pytest.raises(LeaseLostError):  # the first attempt, had it only been slow
            carry_out(installation, lease)
        assert len(image_files(installation).keys() - earlier) == 4
        assert not unmasked & image_files(installation).keys()
        assert not any(image.hold for image in site.all(Image))
        for item in items:
            expected = originals[int(item["source_name"][0])].copy()
            expected[:, :8] = expected[0].min()
            np.testing.assert_array_equal(stored_pixels(installation, item["id"]), expected)
    assert fatal_step > 10


@on_one_database
def test_importing_a_masked_or_a_discarded_file_again_brings_nothing_back(site):
    masked, discarded = write_held(site.folder), write_held(site.folder)
    site.import_(masked)
    Review(site).release(TOP)
    kept = image_files(site.installation)
    site.import_(discarded)
    Review(site).decide("discard").raise_for_status()
    site.run_jobs()
    assert image_files(site.installation) == kept

    copies = []
    for path in (masked, discarded):  # other bytes, with the same UID and pixels
        dataset = pydicom.dcmread(path)
        dataset.ImageComments = "sent again"
        copies.append(path.with_suffix(".copy"))
        dataset.save_as(copies[-1])
    report = site.import_(masked, discarded, *copies)
    assert (report.imported, report.skipped, report.held) == (0, 4, 0)
    assert image_files(site.installation) == kept
    assert site.lead.get(f"{site.path}/held/groups")["waiting"] == 0
