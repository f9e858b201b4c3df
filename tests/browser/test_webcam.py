"""The real landmark model, in the reading room, on a portrait whose eyes are moved."""

import json

import numpy as np
from playwright.sync_api import expect

from readtrace.reads.chunk import ChunkHeader, parse_chunk
from readtrace.reads.models import Read
from readtrace.reads.tables import load_table
from tests.support import browser as web
from tests.support import faces, gaze

HELD = (340, 384)
MOUSE = (1000, 300)

OVERHEAR_MODEL = """
Object.defineProperty(navigator, "hardwareConcurrency", { value: 8 }); // so that the model hardly rests
window.heard = { count: 0 };
window.Worker = class extends Worker {
    constructor(...given) {
        super(...given);
        this.addEventListener("message", ({ data }) => {
            if (data?.faces) heard = { count: heard.count + 1, faces: data.faces };
        });
    }
};
"""
IRISES = "heard.faces.flatMap(({ points }) => [468, 473].map((at) => [points[3 * at], points[3 * at + 1]]))"
# With the page's clock behind the camera's, each target seems to have been shown for long enough already.
HURRY = "() => { const now = performance.now.bind(performance); performance.now = () => now() - 1500 }"


def wait_for_frames(page, count):
    page.wait_for_function("from => heard.count >= from", arg=page.evaluate("heard.count") + count)


def test_a_face_is_followed_and_its_absence_is_told_and_marked(room, browser):
    room.site.add_cases(1)
    page = web.new_page(browser, script=faces.puppet() + OVERHEAR_MODEL)
    requests = []
    page.context.on("request", lambda request: requests.append(request))

    def look(x, y):
        page.evaluate("at => scene.look = at", [x, y])

    web.enter_room(page, room.link())
    expect(web.button(page, "Start")).to_be_enabled()
    assert [request.url for request in requests if "mesh" in request.url] == []

    gaze.choose_webcam(page)
    expect(gaze.dialog(page).get_by_role("status")).to_contain_text("Your position and light are good.")
    assert any(request.url.endswith(".data") and "face_mesh" in request.url for request in requests)
    wait_for_frames(page, 3)
    np.testing.assert_allclose(page.evaluate(IRISES), faces.IRISES, atol=3)

    page.evaluate(HURRY)
    gaze.calibrate(page, look)
    page.evaluate("delete performance.now")
    look(*HELD)
    gaze.leave_result(page)

    web.start(page)
    for step in range(4):
        page.mouse.click(MOUSE[0] + step, MOUSE[1])
        wait_for_frames(page, 3)
    for count, why in [(0, "does not see your face"), (2, "sees more than one face")]:
        page.evaluate("count => scene.faces = count", count)
        expect(gaze.notice(page)).to_contain_text(why)
    page.evaluate("scene.faces = 1")
    wait_for_frames(page, 4)
    expect(gaze.notice(page)).to_be_empty()
    _, tables = room.finish(page)

    marks = [event for event in tables["events"] if event["kind"] in ("gaze_lost", "gaze_back")][-3:]
    assert [json.loads(mark["data"]).get("cause") for mark in marks] == ["no_face", "two_faces", None]
    (read,) = room.site.all(Read)
    samples = load_table(room.site.installation.storage, read, "gaze").to_pylist()
    assert {row["valid"] for row in samples if marks[0]["t"] < row["t"] < marks[2]["t"] - 2} == {False}
    places = [(row["screen_x"], row["screen_y"]) for row in samples if row["valid"]]
    assert np.hypot(*(np.median(places, axis=0) - HELD)) < 200
    assert {row["source"] for row in samples} == {"webcam"}
    assert any(row["screen_x"] == MOUSE[0] for row in tables["pointer"])

    # What is uploaded is sound and a header of known fields, in which a sample of gaze is four numbers.
    others = [request for request in requests if request.method != "GET" and "/chunks/" not in request.url]
    assert 0 < max(int(request.header_value("content-length") or 0) for request in others) < 1000
    for body in (request.post_data_buffer for request in requests if "/chunks/" in request.url):
        header = json.loads(body[4 : len(body) - len(parse_chunk(body).audio)])
        assert all(len(sample) == 4 for sample in header.get("gaze", []))
        assert set(header) <= set(ChunkHeader.model_fields)
        assert all(len(json.dumps(event)) < 300 for event in header["events"])
    assert page.problems == []
    assert all("://127.0.0.1:" in request.url for request in requests)
