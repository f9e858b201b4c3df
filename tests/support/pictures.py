"""How a file should look, by pydicom alone, and how near a pane is to that."""

import io

import numpy as np
import pydicom
from PIL import Image
from pydicom.pixels import apply_color_lut, apply_modality_lut, apply_voi, apply_windowing

from tests.support import browser as web

_ONLY_THE_IMAGE = "[data-testid=marks], [data-testid=overlay] { visibility: hidden }"


def reference(path, frame=0, window=None):
    """Levels from 0 to 255, with a last axis for colour. `window` is a width and a centre."""
    image = pydicom.dcmread(path)
    pixels = image.pixel_array if int(image.get("NumberOfFrames", 1)) == 1 else image.pixel_array[frame]
    if image.PhotometricInterpretation == "PALETTE COLOR":
        return apply_color_lut(pixels, image) / 257
    if image.SamplesPerPixel == 3:
        return pixels.astype(float)
    if window or (image.Modality == "CT" and "WindowWidth" not in image):
        image.WindowWidth, image.WindowCenter = window or (400, 40)  # soft tissue
    values = apply_modality_lut(pixels, image)
    if "VOILUTSequence" in image:
        greys = apply_voi(values, image) / (2 ** image.VOILUTSequence[0].LUTDescriptor[2] - 1)
    elif "WindowWidth" in image:
        low, high = apply_windowing(image.WindowCenter + np.array([-9, 9]) * float(image.WindowWidth), image)
        greys = (apply_windowing(values.astype(float), image) - low) / (high - low)
    else:
        greys = (values.astype(float) - values.min()) / np.ptp(values.astype(float))
    return 255 * (1 - greys if image.PhotometricInterpretation == "MONOCHROME1" else greys)[..., None]


def pane_colours(page, pane=0):
    """The pane as it is on the screen, without what is drawn over it, and its box."""
    web.settle(page)
    box = page.get_by_test_id("pane").nth(pane).bounding_box()
    # The content security policy refuses the <style> that Playwright's own option adds.
    adopt = "css => (document.adoptedStyleSheets = [new CSSStyleSheet()])[0].replaceSync(css)"
    page.evaluate(adopt, _ONLY_THE_IMAGE)
    shot = page.screenshot(clip=box)
    page.evaluate(adopt, "")
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")).astype(int), box


def one_to_one(page, expected):
    """Size the window so that fitting the image puts each of its pixels on one of the screen's."""
    rows, columns = expected.shape[:2]
    spare = page.viewport_size["height"] - page.get_by_test_id("pane").bounding_box()["height"]
    page.set_viewport_size({"width": 1366 + columns % 2, "height": round(rows + spare)})
    web.settle(page)


def worst_difference(page, expected):
    """In grey levels, over every pixel of an image that is shown one to one."""
    shown, _ = pane_colours(page)
    margin = (shown.shape[1] - expected.shape[1]) // 2
    return np.abs(shown[:, margin : margin + expected.shape[1]] - np.rint(expected)).max()


def mean_difference(page, expected, pane=0):
    """In grey levels, between the pane and a picture fitted into it."""
    shown, _ = pane_colours(page, pane)
    size, room = np.array(expected.shape[:2]), np.array(shown.shape[:2])
    picked = np.linspace(0.03 * size, 0.97 * size, 80).astype(int)
    on_screen = ((picked + 0.5 - size / 2) * min(room / size) + room / 2).astype(int)
    return np.abs(shown[np.ix_(*on_screen.T)] - expected[np.ix_(*picked.T)]).mean()
