"""The steps that a reader takes to turn gaze on, calibrate, and pass the check before a case."""

from contextlib import contextmanager
from uuid import uuid4

from playwright.sync_api import expect

from tests.support import browser as web

WATCH = """name => {
    let last;
    const watcher = new MutationObserver(() => {
        const { x, y } = document.querySelector("[data-testid=gaze-target]")?.dataset ?? {};
        if (x && `${x} ${y}` !== last) window[name](+x, +y);
        last = `${x} ${y}`;
    });
    watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-x", "data-y"] });
    return watcher;
}"""


@contextmanager
def following(page, look):
    """While the test waits on the page, `look(x, y)` gets each new target, in CSS pixels."""
    name = f"look{uuid4().hex}"
    page.expose_function(name, lambda x, y: look(x, y) and None)
    watcher = page.evaluate_handle(WATCH, name)
    yield
    watcher.evaluate("watcher => watcher.disconnect()")


def line(page):
    """What the cover says of gaze."""
    return page.get_by_test_id("gaze-line")


def notice(page):
    """Why there is no gaze, while recording. It appears once the cause has lasted 1.5 s."""
    return page.get_by_test_id("gaze-notice")


def dialog(page):
    return page.get_by_role("dialog", name="Set up gaze")


def open_set_up(page):
    line(page).get_by_role("button").first.click()


def choose_webcam(page):
    """From the cover. The guidance is then `dialog(page).get_by_role("status")`, and a failure its alert."""
    open_set_up(page)
    web.button(page, "Webcam").click()


def choose_tracker(page, code, port=None):
    open_set_up(page)
    web.button(page, "Eye tracker").click()
    page.get_by_label("Pairing code").fill(code)
    if port:
        page.get_by_label("Port", exact=True).fill(str(port))
    web.button(page, "Connect").click()


def calibrate(page, look=lambda x, y: None, *, inches=24, distance_cm=60):
    """With a source chosen: through the targets, as far as the result, whose heading is returned."""
    page.get_by_label("Diagonal, in inches").fill(str(inches))
    page.get_by_label("Distance, in cm").fill(str(distance_cm))
    with following(page, look):
        web.button(page, "Begin").click()
        expect(dialog(page).get_by_role("button", name="Calibrate again")).to_be_visible()
    return dialog(page).get_by_role("heading").inner_text()


def leave_result(page):
    """Back to the cover with the calibration in force, whether or not it passed."""
    web.button(page, "Done").or_(web.button(page, "Go on anyway")).click()
    expect(dialog(page)).to_have_count(0)


def turn_on_tracker(page, code, port, look, **desk):
    """From the cover to the cover. `web.start` then starts this case with no check."""
    web.allow(page, f"ws://127.0.0.1:{port}")
    choose_tracker(page, code, port)
    heading = calibrate(page, look, **desk)
    assert heading == "Gaze is calibrated", dialog(page).inner_text()
    leave_result(page)


def start_after_check(page, look):
    """Start a later case. True if the check passed and it records; otherwise the check's result is open."""
    timer = page.get_by_role("timer")
    with following(page, look):
        web.button(page, "Start").click()
        expect(timer.or_(dialog(page).get_by_role("heading"))).to_be_visible()
    return timer.is_visible()
