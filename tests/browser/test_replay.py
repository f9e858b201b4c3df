import pytest
from playwright.sync_api import expect

from readtrace.accounts.logins import issue_link
from readtrace.accounts.models import User
from readtrace.jobs.models import Queue
from readtrace.projects.models import Role
from readtrace.transcripts.speech import SpokenWord
from readtrace_worker.runner import drain
from readtrace_worker.translation.packs import install_pack
from tests.support import browser as web
from tests.support.chunks import Take, recorded
from tests.support.packs import build_pack
from tests.support.shared import shared_path
from tests.support.site import site_of

MARKUP = "<img src=x>"


def audio(page, name):
    return page.evaluate("name => document.querySelector('audio')[name]", name)


def test_a_reviewer_seeks_by_word_gets_english_corrects_the_text_and_reruns(make_stack, app, browser):
    """The words are given, so that their times are known; the recording has no duration in its header."""
    stack = make_stack("scaled")  # where the server runs no jobs, so that the test can
    stack.env["READTRACE_MODEL_DIR"] = str(stack.folder / "models")
    with site_of(stack, app) as site:
        read_id = site.sealed_read(Take(recorded(shared_path("narratives/0_1.webm"))), language="es")
        unspoken = SpokenWord("grande", 85.5, 85.5, 0, "given", unspoken=True)
        site.transcribe_as(
            [("Nódulo.", 2.4, 3)], [("Derrame", 84.7, 85.5), unspoken, ("izquierdo.", 91.2, 92)]
        )
        stack.start("serve", worker=False)
        with site.db.write() as session:
            link = issue_link(session, session.get_one(User, site.member(Role.REVIEWER).id))
        page = web.new_page(browser)
        page.goto(stack.url + link)
        page.get_by_role("link", name="Review", exact=True).click()
        expect(page.get_by_text("Awaiting translation")).to_be_visible()
        page.get_by_role("link", name="Replay").click()

        page.get_by_text("izquierdo.", exact=True).click()
        page.wait_for_function("() => document.querySelector('audio').readyState > 1")
        assert audio(page, "duration") == pytest.approx(95.5, abs=0.1)
        assert audio(page, "currentTime") == pytest.approx(91.2, abs=0.01)
        expect(page.get_by_text("grande", exact=True)).to_have_attribute("data-mark", "unspoken")
        expect(page.get_by_text("not found in the recording")).to_be_visible()

        expect(page.get_by_text("readtrace models fetch translation es")).to_be_visible()
        install_pack(stack.settings(), build_pack(stack.folder, words={"izquierdo": "right"}))
        drain(site.installation, [Queue.DEFAULT])
        expect(page.get_by_text("Effusion large right.")).to_be_visible()
        expect(page.get_by_text("Side", exact=True)).to_be_visible()

        web.button(page, "Correct text").click()
        page.keyboard.press("Control+End")
        page.keyboard.type(f"\nSin {MARKUP} derrame.")
        page.keyboard.press("ArrowUp")
        assert (audio(page, "paused"), audio(page, "currentTime")) == (True, pytest.approx(91.2, abs=0.01))
        site.lead.correct(read_id, "Otro texto.")
        web.button(page, "Save correction").click()
        expect(page.get_by_text("corrected this text meanwhile")).to_be_visible()
        page.reload()
        expect(page.get_by_text("Otro texto.")).to_be_visible()
        expect(page.get_by_role("textbox")).to_have_value(
            f"Nódulo.\nDerrame grande izquierdo.\nSin {MARKUP} derrame."
        )
        web.button(page, "Save mine in place of theirs").click()
        expect(page.get_by_text("The correction is saved.")).to_be_visible()
        site.retime()
        corrected = page.get_by_role("button").filter(has_text=f"Sin {MARKUP} derrame.")
        expect(corrected).to_be_visible()

        web.button(page, "Transcribe again in…").click()
        page.get_by_label("Language spoken").select_option("en")
        web.button(page, "Transcribe again").click()
        expect(page.get_by_text("Transcribing.")).to_be_visible()
        site.transcribe_as([("Background.", 2.4, 3)])
        expect(page.get_by_role("option", name="Version 3")).to_be_attached()
        expect(corrected).to_be_visible()
        page.get_by_label("Version of the text").select_option(index=0)
        expect(page.get_by_text("Background.")).to_be_visible()
        assert page.problems == []
