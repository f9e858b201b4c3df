"""Real workers that lack their model. Those that are killed are in tests/faults."""

import socket

import pytest

from readtrace.jobs.models import Job
from tests.support.chunks import Take, spoken
from tests.support.site import site_of
from tests.support.voice import phrases


def dictate(site):
    read_id, _ = site.open_read()
    site.lead.send_read(read_id, Take(spoken(phrases()[:1])[0], codec="opus"), language="en")
    return read_id


def transcription(site):
    return next((job for job in site.all(Job) if job.kind == "transcribe"), Job())


def words(site, read_id):
    segments = site.lead.get(f"/reads/{read_id}/replay")["transcript"]["segments"]
    return [word["text"] for segment in segments for word in segment["words"]]


@pytest.mark.parametrize("size", ["embedded", "scaled"])
def test_when_the_model_cannot_be_downloaded_a_read_is_sealed_says_why_and_is_transcribed_later(
    make_stack, app, size
):
    stack = make_stack(size)
    with site_of(stack, app) as site, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        read_id, working = dictate(site), dict(stack.env)
        stack.env["HF_ENDPOINT"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        stack.env |= {"READTRACE_MODEL_DIR": str(stack.folder / "models"), "no_proxy": "127.0.0.1"}
        if size == "embedded":
            stack.start("demo", site.folder)
            assert "You can read meanwhile" in stack.log()
        else:
            stack.start_worker()
        problem = stack.wait_for(lambda: transcription(site).problem, "the reason")
        assert "could not be downloaded" in problem
        assert site.lead.get(f"/reads/{read_id}")["problem"] == problem
        assert site.lead.http.get(f"/api/ui/reads/{read_id}/audio").status_code == 200
        stack.stop()

        assert transcription(site).attempt == 0
        stack.env = working
        stack.run("worker", "--drain")
        assert site.lead.get(f"/reads/{read_id}")["problem"] is None
        assert "heart" in words(site, read_id)
