"""Real workers, with the real speech and translation engines."""

import json
import socket

import pytest

from readtrace.jobs.models import Job
from tests.support.chunks import Take, recorded
from tests.support.packs import build_pack
from tests.support.people import rows
from tests.support.shared import shared_path
from tests.support.site import site_of, timed
from tests.support.stack import SIZES


@pytest.mark.parametrize("size", SIZES)
def test_a_pack_installed_while_workers_run_is_picked_up_without_a_speech_model(make_stack, app, size):
    stack = make_stack(size)
    with site_of(stack, app) as site, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        stack.env["HF_ENDPOINT"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        stack.env |= {"READTRACE_MODEL_DIR": str(stack.folder / "models"), "no_proxy": "127.0.0.1"}
        reads = []
        for _ in range(4):
            reads.append(site.sealed_read(language="es"))
            site.transcribe_as(*timed(["No hay neumotórax."]))
        untranscribed, _ = site.open_read()
        site.lead.send_read(untranscribed, Take())
        if size == "embedded":
            stack.start("serve")
        else:
            packless = make_stack(size)
            packless.env = stack.env | {"READTRACE_MODEL_DIR": str(packless.folder / "models")}
            packless.start_worker("--queue", "default")
            packless.wait_for(lambda: site.lead.stage(untranscribed) != "sealing", "the packless worker")
            stack.start_worker()
        stack.wait_for(lambda: any(job.problem for job in site.all(Job)), "a worker that lacks Whisper")
        assert {site.lead.stage(each) for each in reads} == {"awaiting_translation"}

        stack.run("models", "add", build_pack(stack.folder))
        stack.wait_for(lambda: {site.lead.stage(each) for each in reads} == {"ready"}, "the translations")
        assert [row["text"] for row in rows(site.export(), "translations")] == ["No pneumothorax."] * 4
        assert [job.attempt for job in site.all(Job) if job.kind == "translate"] == [1] * 4
        assert "traceback" not in stack.log().lower()


def test_a_declared_language_holds_until_a_rerun_silence_is_no_speech_and_edits_are_timed(make_stack, app):
    stack = make_stack("embedded")
    german, room = (recorded(shared_path(f"dictation/{name}.webm")) for name in ("espeak_de", "room"))
    with site_of(stack, app) as site:
        spoken = site.sealed_read(Take(german[: 14 * 16_000]), language="en")
        silent = site.sealed_read(Take(room[: 10 * 16_000]), language="de")
        stack.run("worker", "--drain")
        assert site.lead.replay(spoken)["transcript"]["language"] == "en"
        quiet = site.lead.replay(silent)
        assert (quiet["read"]["stage"], quiet["read"]["no_speech"]) == ("ready", True)
        assert quiet["transcript"]["segments"] == []

        site.lead.call("POST", f"/reads/{spoken}/rerun", {"language": "de"})
        assert ": 2." in stack.run("reprocess", "--project", "Chest").stdout
        stack.run("worker", "--drain")
        transcript = site.lead.replay(spoken)["transcript"]
        assert (transcript["language"], transcript["version"]) == ("de", 2)
        assert "ist" in [word["text"] for word in transcript["segments"][0]["words"]]
        assert site.lead.replay(silent)["transcript"]["version"] == 2

        truth = json.loads(shared_path("dictation/espeak_de.json").read_text())["words"]
        said = [word for word in truth if word["end"] < 14]
        site.lead.correct(spoken, " ".join(word["text"] for word in said) + "\nKein Schlüsselbeinbruch.")
        stack.run("worker", "--drain")
        *segments, added = site.lead.replay(spoken)["transcript"]["segments"]
        starts = [word["start_s"] for segment in segments for word in segment["words"]]
        assert starts == pytest.approx([word["start"] for word in said], abs=0.5)
        assert [word["unspoken"] for word in added["words"]] == [True, True]
        assert site.lead.stage(spoken) == "awaiting_translation"
