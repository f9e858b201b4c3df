"""A simulated Gazepoint, the real bridge, and a browser with its own display scaling, zoom and full screen.

Places are found in screenshots, in the display's pixels, so nothing here rests on the app's arithmetic.
"""

import base64
import io
import json
import math
import time

import numpy as np
import pyarrow.parquet as pq
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from readtrace.reads.gaze_gaps import gaze_gaps_of
from tests.support import browser as web
from tests.support import gaze
from tests.support.landmark_read import drag
from tests.support.origins import guarded
from tests.support.services import wait_for
from tests.support.tracker import Gazepoint, bridge_for

DISPLAY, SCALING, ZOOM = (1440, 810), 1.25, 0.9
RATIO = SCALING * ZOOM
SPOTS = {(255, 0, 255): (150.5, 80.5), (0, 0, 255): (95.5, 120.5)}


@pytest.fixture
def page(tmp_path):
    """Playwright's viewport would stand in for the screen, and it cannot zoom: a profile's setting can."""
    (profile := tmp_path / "profile" / "Default").mkdir(parents=True)
    zoom = {"partition": {"default_zoom_level": {"x": math.log(ZOOM, 1.2)}}}
    (profile / "Preferences").write_text(json.dumps(zoom))
    with guarded() as watch, sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile.parent,
            executable_path=web.chromium_path(),
            no_viewport=True,
            permissions=["microphone"],
            args=[
                f"--screen-info={{{DISPLAY[0]}x{DISPLAY[1]} devicePixelRatio={SCALING}}}",
                "--use-fake-device-for-media-stream",
                "--enable-unsafe-swiftshader",
                "--no-proxy-server",
            ],
        )
        watch(context)
        context.set_default_timeout(web.PATIENCE_MS)
        (page,) = context.pages
        page.devtools = context.new_cdp_session(page)
        # As F11 does. Under Playwright, a page's own request would leave the window as it is.
        window = page.devtools.send("Browser.getWindowForTarget")["windowId"]
        page.devtools.send(
            "Browser.setWindowBounds", {"windowId": window, "bounds": {"windowState": "fullscreen"}}
        )
        yield page
        context.close()


def write_spots(path):
    rows, columns = np.indices((200, 240)) + 0.5
    pixels = np.zeros((200, 240, 3), np.uint8)
    for colour, (x, y) in SPOTS.items():
        pixels[np.hypot(columns - x, rows - y) <= 4] = colour
    Image.fromarray(pixels).save(path)
    return path


def find_spots(page):
    web.settle(page)
    shot = page.devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]
    image = Image.open(io.BytesIO(base64.b64decode(shot))).convert("RGB")
    assert image.size == DISPLAY
    pixels = np.asarray(image).astype(np.int16)
    found = [np.argwhere((np.abs(pixels - colour) < 40).all(axis=2)) for colour in SPOTS]
    return [tuple(each.mean(axis=0)[::-1] + 0.5) for each in found]


def pass_frames(tracker, count):
    wanted = len(tracker.frames) + count
    wait_for(lambda: len(tracker.frames) >= wanted, "the tracker's frames")


def look_and_point(page, tracker):
    """At each spot in turn, with a blink. The pointer's event is stamped when it happens, as by a mouse."""
    places, looks = find_spots(page), []
    magnification = math.dist(*places) / math.dist(*SPOTS.values())
    wall_s = max(time.time() - time.monotonic() for _ in range(9))
    for spot, place in zip(SPOTS.values(), places, strict=True):
        moved = {"type": "mouseMoved", "x": place[0] / RATIO, "y": place[1] / RATIO}
        page.devtools.send("Input.dispatchMouseEvent", moved | {"timestamp": wall_s + tracker.look(*place)})
        pass_frames(tracker, 25)
        tracker.blink(0.1)
        pass_frames(tracker, 30)
        looks.append((spot, place, magnification))
    tracker.look(10, 10)
    pass_frames(tracker, 5)
    return looks


def rows_at(rows, place):
    near = (row for row in rows if row["screen_x"] is not None)
    return [row for row in near if math.dist((row["screen_x"] * RATIO, row["screen_y"] * RATIO), place) < 3]


def test_exported_gaze_is_within_a_pixel_and_20_ms_through_blinks_a_disconnection_and_silence(page, room):
    room.offer(write_spots(room.folder / "spots.png"))
    with Gazepoint(DISPLAY, skew=-0.003) as tracker, bridge_for(tracker, room.url) as bridge:
        web.enter_room(page, room.link())
        assert page.evaluate("[devicePixelRatio, screen.width]") == pytest.approx(
            [RATIO, DISPLAY[0] / SCALING]
        )
        gaze.turn_on_tracker(page, bridge.code, bridge.port, lambda x, y: tracker.look(x * RATIO, y * RATIO))
        tracker.look(10, 10)
        web.start(page)
        web.sharp(page)
        page.mouse.move(640, 360)
        page.mouse.wheel(0, -120)
        drag(page, (640, 360), (590, 330), "middle")
        looks = look_and_point(page, tracker)

        tracker.unplugged = True
        expect(gaze.notice(page)).to_contain_text("No gaze: the bridge finds no eye tracker.")
        tracker.restart_clock()
        tracker.unplugged = False
        expect(gaze.notice(page)).to_have_text("")
        page.mouse.wheel(0, -120)
        drag(page, (640, 360), (730, 380), "middle")
        looks += look_and_point(page, tracker)

        tracker.quiet = True
        expect(gaze.notice(page)).to_have_text("No gaze: the eye tracker sends nothing. The read goes on.")
        tracker.quiet = False
        expect(gaze.notice(page)).to_have_text("")
        room.finish(page)
    room.site.transcribe_as()
    release = room.site.export()
    samples, pointer = (
        pq.read_table(release / f"{name}.parquet").to_pylist() for name in ("gaze", "pointer")
    )

    assert looks[2][2] > 1.05 * looks[0][2]
    for spot, place, magnification in looks:
        there = rows_at(samples, place)
        taken_s = np.array([at for at, each in tracker.frames if each == place])
        assert len(there) >= 0.9 * len(taken_s)
        assert {(row["source"], row["valid"], row["pupil_mm"]) for row in there} == {("gazepoint", True, 3.5)}
        assert max(math.dist((row["x"], row["y"]), spot) for row in there) * magnification <= 1
        pointed = next(row for row in rows_at(pointer, place) if row["source"] == "mouse")
        assert there[0]["t"] == pytest.approx(pointed["t"], abs=0.02)
        blink = [row for row in samples if there[0]["t"] < row["t"] < there[-1]["t"] and not row["valid"]]
        assert len(blink) == pytest.approx(0.1 * tracker.rate_hz, abs=2)
        assert {(row["x"], row["screen_x"]) for row in blink} == {(None, None)}

    steps_s = np.diff([at for at, _ in tracker.frames])
    gaps = gaze_gaps_of(pq.read_table(release / "events.parquet"))
    for cause, silent_s in zip(("tracker_missing", "tracker_quiet"), steps_s[steps_s > 1], strict=True):
        gap = max((each for each in gaps if each.cause == cause), key=lambda each: each.end - each.start)
        before = [row for row in samples if row["t"] <= gap.start + 0.001][-1]
        after = samples[samples.index(before) + 1]
        assert (after["event_ms"] - before["event_ms"]) / 1000 == pytest.approx(silent_s, abs=0.1)
        assert gap.end == pytest.approx(after["t"], abs=0.05)
        assert gap.end - gap.start > silent_s / 2
