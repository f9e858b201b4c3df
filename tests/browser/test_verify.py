"""Verifying, with no mouse."""

import json

import pytest
from playwright.sync_api import expect

from readtrace.jobs.models import Queue
from readtrace.jobs.queue import next_due
from readtrace.projects.models import Role
from readtrace.protocols.documents import parse_protocol
from readtrace.reviews.verification_models import Unverifiable, Verification
from readtrace.transcripts.speech import SpokenWord
from readtrace_worker.handlers import Handlers
from readtrace_worker.models.store import ensure_speech_models
from tests.support import browser as web
from tests.support.chunks import RATE, Take, recorded
from tests.support.rating import republish
from tests.support.services import wait_for
from tests.support.shared import shared_path
from tests.support.site import timed
from tests.support.verifying import transcribed, translate

MARKUP = "<img src=x>"
# What is said, its English, and from when the pointer rests where, in image pixels.
DICTATION = [
    ("La tráquea está centrada.", f"The trachea is {MARKUP} central.", 0, (255, 90)),
    ("No veo neumotórax.", "I see no pneumothorax.", 3, (350, 130)),
    (
        "Hay una opacidad en el lóbulo inferior derecho.",
        "There is an opacity in the right [redacted].",
        8,
        (120, 340),
    ),
]
VOICELESS = """
format: 1
name: typed
title: Typed
instructions: Read.
capture: {voice: false}
stages: [{id: plan, label: Plan, answer: typed}]
form: [{id: comment, type: text, label: Comment}]
"""
LOUDEST = """async ([from, to]) => {
    const file = await (await fetch(document.querySelector('audio').currentSrc)).arrayBuffer();
    const sound = await new OfflineAudioContext(1, 1, 16000).decodeAudioData(file);
    return Math.max(...sound.getChannelData(0).slice(from * 16000, to * 16000).map(Math.abs));
}"""


@pytest.fixture
def with_whisper(monkeypatch):
    monkeypatch.setenv("READTRACE_SPEECH_MODEL", "tiny")
    monkeypatch.setenv("READTRACE_SPEECH_DEVICE", "cpu")


def open_next(room, browser, reviewer, language):
    page = web.new_page(browser)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(room.link(reviewer))
    expect(page.get_by_role("heading", name="Chest")).to_be_visible()
    page.goto(f"{room.url}{room.site.path}/verify")
    expect(web.button(page, f"Verify next in {language}")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("list", name="Sentences")).to_be_visible()
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def retype(page, text):
    press(page, "Control+A", "Delete")
    page.keyboard.insert_text(text)


def get_in_first(page, path, change):
    """Somebody else's change comes just before the page's next POST to this route."""
    changes = [change]

    def meanwhile(route):
        if route.request.method == "POST" and changes:
            changes.pop()()
        route.continue_()

    page.route(f"**/{path}", meanwhile)


def chosen(page):
    return page.locator("li[aria-current=true]")


def sources(page):
    return page.locator("[data-column=source]")


def test_a_spanish_dictation_is_corrected_translated_redacted_and_approved(with_whisper, room, browser):
    site, reviewer = room.site, room.site.member(Role.REVIEWER, languages=["es"])
    task = room.offer(shared_path("cxr/00000001_000.png")).reader.next_task(site.project_id)
    take = Take(recorded(shared_path("dictation/espeak_es.webm"))[: 14 * RATE])
    take.show(0, task["images"][0]["id"], rect=(0, 0, 512, 512), window_center=128, window_width=256)
    for *_, from_s, place in DICTATION:
        take.point(from_s, *place)
    room.reader.send_read(read_id := task["read_id"], take, language="es")
    site.run_jobs()
    ensure_speech_models(site.installation.settings)
    worker = Handlers(site.installation)
    worker.run(next_due(site.db, Queue.SPEECH))
    site.run_jobs()
    heard = reviewer.replay(read_id)["transcript"]["segments"]
    assert [each["text"] for each in heard] != [said for said, *_ in DICTATION], "nothing to correct"

    page = open_next(room, browser, reviewer, "Spanish")
    web.sharp(page)
    to_top = ["ArrowUp"] * len(heard)
    press(page, "o", *to_top, "Period", "Period", "ArrowDown")
    page.wait_for_function(
        "() => (({ paused, currentTime }) => paused && currentTime > 5)(document.querySelector('audio'))"
    )
    stopped_s, rate = page.evaluate("(a => [a.currentTime, a.playbackRate])(document.querySelector('audio'))")
    assert (stopped_s < 10, rate) == (True, 1.5)  # before the next sentence

    press(page, "ArrowUp", "e")
    untyped = {from_s: said for said, _, from_s, _ in DICTATION}
    for segment in heard:  # where Whisper split a sentence, its rest is deleted
        retype(page, untyped.pop(max(each[2] for each in DICTATION if each[2] <= segment["start_s"]), ""))
        press(page, "Enter")
    press(page, "Control+s", *to_top, "g")
    expect(page.get_by_text("Timing the correction.")).to_be_visible()
    page.keyboard.type("The trachea is")
    worker.run(next_due(site.db, Queue.SPEECH))
    expect(page.get_by_text("Being timed")).to_have_count(0)
    page.keyboard.type(f" {MARKUP} central.\n{DICTATION[1][1]}")  # the caret has stayed where it was
    press(page, "Control+Enter")
    expect(page.get_by_text("The English of this sentence is missing")).to_be_visible()
    expect(chosen(page)).to_contain_text("opacidad")
    expect(page.get_by_text(DICTATION[0][1])).to_be_visible()

    truth = json.loads(shared_path("dictation/espeak_es.json").read_text())["words"][:15]
    secret, kept = (
        [truth[12]["start"] + 0.05, truth[13]["end"] - 0.05],
        [truth[9]["start"], truth[9]["end"]],
    )
    assert page.evaluate(LOUDEST, secret) > 0.1
    press(page, "d")
    expect(page.get_by_role("listbox")).to_be_focused()
    press(page, "End", "ArrowLeft", "Shift+ArrowLeft", "Enter")
    expect(page.get_by_role("option", selected=True)).to_have_text(["lóbulo", "inferior"])
    with page.expect_response("**/redactions") as redacted:
        press(page, "Enter")
    if redacted.value.json()["repeats"]:  # of what Whisper misheard there, which differs between processors
        expect(page.get_by_role("dialog", name="Said again?")).to_be_visible()
        press(page, "Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(chosen(page)).not_to_contain_text("lóbulo")
    assert (page.evaluate(LOUDEST, secret), page.evaluate(LOUDEST, kept) > 0.1) == (0, True)

    press(page, "g")
    page.keyboard.type(DICTATION[2][1])
    press(page, "Control+Enter")
    expect(page.get_by_text("Case 1 is verified. Nothing is left for you")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Verified by Made-Up Tester")).to_be_visible()
    assert (page.locator("img[src=x]").count(), page.problems) == (0, [])

    transcript = reviewer.replay(read_id)["transcript"]
    (verification,) = site.all(Verification)
    assert (verification.reviewer_id, verification.transcript_id) == (reviewer.id, transcript["id"])
    english = [segment["translation"]["text"] for segment in transcript["segments"]]
    assert english == [each[1] for each in DICTATION]
    words = [
        (word, place)
        for segment, (*_, place) in zip(transcript["segments"], DICTATION, strict=True)
        for word in segment["words"]
    ]
    assert [number for number, (word, _) in enumerate(words) if word["redacted"]] == [12, 13]
    for (word, place), true in zip(words, truth, strict=True):
        assert word["redacted"] or word["text"] == true["text"]
        assert word["start_s"] == pytest.approx(true["start"], abs=0.15)
        assert (word["pointer"]["x"], word["pointer"]["y"]) == place


def test_typing_outlasts_a_lost_network_a_reload_and_another_reviewer(room, browser):
    site, reviewer = room.site, room.site.member(Role.REVIEWER, languages=["ar"])
    lungs, heart, mine, theirs = (
        "CT الرئة سليمة.",
        "القلب كبير.",
        "CT الرئة اليمنى سليمة.",
        "CT الرئة ليست سليمة.",
    )
    very = "القلب كبير جدا."
    note = f"ملاحظة {MARKUP}"
    read_id = site.sealed_read(reader=room.reader, language="ar", answers={"comment": note})
    first, second = timed([lungs, heart])
    site.transcribe_as(first, [SpokenWord(*word, 0.2, "given") for word in second])
    translate(site.lead, read_id, "CT: the lung is clear.")
    translate(site.lead, read_id, "The heart is large.", 1)
    silent = transcribed(site, room.reader, language="ar")

    page = open_next(room, browser, reviewer, "Arabic")
    expect(sources(page)).to_have_text([heart, lungs, note])
    expect(chosen(page)).to_contain_text("Low confidence")
    page.route("**/api/**", lambda route: route.abort())
    press(page, "g")
    retype(page, "The heart is enlarged.")
    press(page, "Enter", "Tab")
    expect(page.get_by_role("textbox", name="Source of sentence 1")).to_have_css("direction", "rtl")
    retype(page, mine)
    expect(page.get_by_text("The server cannot be reached.")).to_be_visible()
    page.unroute("**/api/**")
    page.reload()
    expect(sources(page)).to_have_text([heart, mine, note])
    expect(page.get_by_text("The heart is enlarged.")).to_be_visible()
    wait_for(lambda: "enlarged" in str(reviewer.replay(read_id)), "the English")

    get_in_first(page, "corrections", lambda: site.lead.correct(read_id, f"{theirs}\n{very}"))
    press(page, "Control+s")
    expect(page.get_by_text("corrected this text meanwhile")).to_be_visible()
    expect(page.get_by_role("alert").filter(has_text=theirs)).to_be_visible()
    site.retime()
    expect(page.get_by_role("listitem").filter(has_text=mine)).to_contain_text(f"Saved meanwhile{theirs}")
    press(page, "Control+Enter")
    expect(page.get_by_text("Choose which text stays.")).to_be_visible()
    press(page, "i", "i", "Control+Enter")  # mine stays, and its English still fits
    expect(page.get_by_text("The read is approved after that.")).to_be_visible()
    site.retime()
    expect(page.get_by_text("The English of this sentence is stale")).to_be_visible()
    expect(chosen(page)).to_contain_text(very)
    press(page, "i")
    expect(page.get_by_text("All is saved.")).to_be_visible()

    get_in_first(page, "verification", lambda: translate(site.lead, read_id, "CT: the right lung is clear."))
    press(page, "Control+Enter")
    expect(page.get_by_text("The text has changed since you loaded it.")).to_be_visible()
    expect(page.get_by_role("listitem").filter(has_text="the right lung")).to_contain_text("Changed")
    press(page, "Control+Enter")
    expect(page.get_by_text("This sentence changed after you opened the read.")).to_be_visible()
    assert site.all(Verification) == []
    press(page, "Control+Enter")
    expect(page.get_by_text("No speech was heard.")).to_be_visible()
    texts = [segment["text"] for segment in reviewer.replay(read_id)["transcript"]["segments"]]
    assert (texts, len(site.all(Verification))) == ([mine, very], 1)

    press(page, "Control+u")
    expect(page.get_by_role("radio").first).to_be_focused()
    press(page, "Tab")
    page.keyboard.type(f"Only {MARKUP} hiss\n")
    expect(page.get_by_role("cell", name=f"cannot be made out. Only {MARKUP} hiss")).to_be_visible()
    assert ([each.read_id for each in site.all(Unverifiable)], page.problems) == ([silent], [])


def test_what_was_typed_with_no_voice_is_corrected_translated_redacted_and_approved(room, browser):
    site, reviewer = room.site, room.site.member(Role.REVIEWER, languages=["es"])
    republish(site, parse_protocol(VOICELESS, origin="voiceless"))
    answers = {"plan": "Hay derame.\n\nAvisar a Ana Ruiz.", "comment": f"Ruiz lo vio. {MARKUP}"}
    read_id = site.sealed_read(reader=room.reader, language="es", answers=answers)
    site.transcribe_as()
    site.run_jobs()

    page = open_next(room, browser, reviewer, "Spanish")
    press(page, "e")
    retype(page, "Hay derrame.\n\nAvisar a Ana Ruiz.")
    press(page, "Tab")
    page.keyboard.insert_text("Effusion. Tell Ana Ruiz.")
    press(page, "Enter", "Escape", "ArrowUp")
    expect(page.get_by_text("All is saved.")).to_be_visible()
    press(page, "d")
    expect(page.get_by_role("listbox")).to_be_focused()
    press(page, "End", "Shift+ArrowLeft", "Enter", "Enter")
    expect(page.get_by_text("in Comment is like what you redacted")).to_be_visible()
    web.button(page, "Redact this too").press("Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("main")).not_to_contain_text("Ruiz")

    press(page, "ArrowDown", "Control+Enter")
    expect(page.get_by_text("The English of this answer is missing")).to_be_visible()
    press(page, "g")
    page.keyboard.insert_text("Effusion.")
    press(page, "Control+Enter")
    expect(page.get_by_text("Case 1 is verified.")).to_be_visible()
    assert [(each["text"], each["english"]) for each in reviewer.replay(read_id)["typed"]] == [
        ("Hay derrame.\n\nAvisar a [redacted] [redacted].", "Effusion."),
        (f"[redacted] lo vio. {MARKUP}", None),
    ]
    assert page.problems == []
