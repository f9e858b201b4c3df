import signal
import zipfile

import pytest

from readtrace.core.installation import open_installation
from readtrace.jobs.figures import speech_figures
from tests.support.chunks import RATE, Take, spoken
from tests.support.dicoms import noise, write_dicom
from tests.support.people import Person, rows
from tests.support.voice import phrases

LANDMARKS = [(230.5, 180.25), (90.0, 120.0), (330.0, 30.0), (260.0, 270.0)]


def test_a_dictated_read_is_exported_as_words_with_their_places(make_stack, tmp_path):
    """At scale. The browser's and the packaging tests take the same path on one machine."""
    write_dicom(tmp_path / "images" / "chest.dcm", noise(shape=(300, 400)))
    stack = make_stack("scaled").start("demo", tmp_path / "images")
    lead = Person.from_link(stack.link)
    (project,) = lead.get("/projects")
    task = lead.next_task(project["id"])
    image_id = task["images"][0]["id"]

    # Two takes, with the image at another zoom and pan for each phrase.
    said, takes = phrases(), []
    for index in (0, 1):
        samples, spans = spoken(said[2 * index : 2 * index + 2])
        takes.append(take := Take(samples, index=index, started_ms=5000 + 60_000 * index))
        for number, (start_s, _) in enumerate(spans, 2 * index):
            (x, y), zoom, pan = LANDMARKS[number], 1 + number / 4, 10 * number
            take.show(start_s - 0.6, image_id, to_image=(1 / zoom, 0, 0, 1 / zoom, -pan / zoom, 0))
            take.point(start_s - 0.5, x * zoom + pan, y * zoom)
    lead.send_read(task["read_id"], *takes, answers={"fracture": "probably"}, language="en")

    stack.wait_for(lambda: lead.stage(task["read_id"]) in ("ready", "failed"), "the transcript")
    stack.run("export", "--project", project["name"], "--format", "native", "--out", tmp_path / "release")
    words = rows(tmp_path / "release", "words")
    by_text = {word["text"].strip(".,").lower(): word for word in words}
    for phrase, landmark in zip(said, LANDMARKS, strict=True):
        for word in (by_text[keyword] for keyword in phrase.keywords):
            assert word["pointer_image_id"] == image_id
            assert (word["pointer_x"], word["pointer_y"]) == pytest.approx(landmark)

    with open_installation(stack.settings()) as installation, installation.db.read() as session:
        speech = speech_figures(session)
    assert speech.audio_s == pytest.approx(sum(len(take.samples) for take in takes) / RATE, abs=0.2)
    assert 0 < speech.latest_factor == pytest.approx(speech.work_s / speech.audio_s)

    releases = f"/projects/{project['id']}/releases"
    lead.call("POST", releases)
    stack.wait_for(lambda: lead.get(releases)[0]["state"] != "building", "the release")
    assert rows(zipfile.Path(lead.download(project["id"], lead.get(releases)[0]["id"])), "words") == words

    assert stack.stop_worker(signal.SIGTERM) in (None, 0)
    assert stack.stop_server() == 0
    stack.start("serve", worker=False)
    assert lead.stage(task["read_id"]) == "ready"
    assert "traceback" not in stack.log().lower()
