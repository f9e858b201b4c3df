"""Whatever goes wrong around a read, what was recorded arrives."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect
from sqlalchemy import delete

from readtrace.accounts.models import Login
from readtrace.assignments.models import Assignment, AssignmentState
from tests.support import browser as web
from tests.support import device
from tests.support.site import make_past

PASSWORD = "a long enough password"
UNSENT = Path(__file__).with_name("unsent")
HOUR_MS = 3_600_000


@pytest.fixture
def browser():
    with web.chromium(device.sweep()) as launched:
        yield launched


def at_the_cover(browser, room, script=""):
    room.site.add_cases(1)
    page = web.new_page(browser, script=device.TAPPED + script)
    web.enter_room(page, room.link())
    expect(web.button(page, "Start")).to_be_enabled()
    return page


def record_more(page, seconds=2):
    """The pitch that the microphone then gives."""
    minutes, shown = map(int, page.get_by_role("timer").inner_text().split(":"))
    page.wait_for_function(
        """wanted => {
            const [minutes, seconds] = document.querySelector('[role=timer]').innerText.split(':');
            return minutes * 60 + +seconds >= wanted;
        }""",
        arg=minutes * 60 + shown + seconds,
        polling=100,
    )
    return device.pitch_now(page)


def see(page, text):
    expect(page.get_by_text(text)).to_be_visible()


def test_one_read_outlasts_sleep_an_unplugged_headset_a_reload_a_second_tab_and_a_crash(browser, room):
    page, fed = at_the_cover(browser, room), []
    web.start(page)
    page.mouse.move(600, 400)
    for event_clock_runs in (True, False):
        fed.append(record_more(page))
        device.sleep(page, 8, event_clock_runs=event_clock_runs, audio_wakes=event_clock_runs)
        see(page, "The recording was interrupted")
        web.start(page, "Resume")

    fed.append(record_more(page))
    page.evaluate("audio.suspend()")
    see(page, "The recording was interrupted")
    web.start(page, "Resume")

    fed.append(record_more(page))
    page.evaluate(
        "for (const each of stream.getTracks()) each.stop(), each.dispatchEvent(new Event('ended'))"
    )
    see(page, "The microphone was disconnected")
    expect(page.get_by_test_id("pane")).to_be_hidden()
    web.button(page, "Try again").click()
    web.start(page, "Resume")

    fed.append(record_more(page))
    allowed = [1, 1, 1, 1, device.allowance_s(page)]
    page.reload()
    web.start(page, "Resume")
    web.button(page, "Finish dictation").click()
    page.get_by_label("Fracture: Possibly").check()
    page.get_by_label("Comment").fill("<b>كسر</b> =1+1")
    second = page.context.new_page()
    second.goto(page.url)
    see(second, "This case is open in another tab")
    fed.append(record_more(page))
    allowed.append(device.allowance_s(page))
    with page.expect_event("crash"), pytest.raises(Error, match=r"ERR_ABORTED|crash"):
        page.goto("chrome://crash")

    web.button(second, "Try again").click()
    see(second, "The recording was interrupted")
    expect(second.get_by_label("Fracture: Possibly")).to_be_checked()
    web.button(second, "Submit").click()
    see(second, "You have read every case")
    record = device.received(second, room.site)

    lost = [record.lost_s(number, pitch) for number, pitch in enumerate(fed)]
    print("seconds lost:", [round(each, 2) for each in lost], "of", allowed)
    assert len(record.takes) == len(lost)
    assert all(each < most for each, most in zip(lost, allowed, strict=True))
    endings = record.of_kind("interrupted", "microphone_lost", "pause")
    assert [(each["take"], each.get("cause", each["kind"])) for each in endings] == list(
        enumerate(["asleep", "asleep", "audio_suspended", "microphone_lost", "page_closed", "page_closed"])
    )
    starts = [take.started_at.timestamp() * 1000 for take in record.takes]
    assert [round((starts[n + 1] - starts[n]) / HOUR_MS) for n in range(3)] == [8, 8, 0]
    # The server would fill a sleep that stayed inside a take with 30 s of silence, under a resting pointer.
    assert max((gap["end"] - gap["t"] for gap in record.of_kind("gap")), default=0) < 20
    assert {"fracture": "possibly", "comment": "<b>كسر</b> =1+1"}.items() <= record.read.answers.items()
    second.goto(f"{room.url}/reads/{record.read.id}")
    room.site.transcribe_as()
    see(second, "<b>كسر</b> =1+1")
    see(second, "No speech was heard in this recording.")


def test_a_read_made_offline_arrives_after_its_claim_and_its_form_have_gone_over_a_bad_network(browser, room):
    site, page = room.site, at_the_cover(browser, room)
    context, address = page.context, page.url
    context.set_offline(True)
    web.start(page)
    see(page, "On this device: no connection")
    web.button(page, "Finish dictation").click()
    page.get_by_label("Fracture: Possibly").check()
    fed = record_more(page, 3)
    web.button(page, "Submit").click()
    see(page, "The server cannot be reached")
    see(page, "On this device: no connection")
    waiting = device.stored(page)
    assert (UNSENT / f"format-{waiting['version']}.json").exists()
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    with pytest.raises(Error, match="ERR_INTERNET_DISCONNECTED"):
        page.reload()
    assert asked == ["beforeunload"]
    page.close()

    make_past(site.db, Assignment.expires_at)
    other = site.member()
    assert other.next_task(site.project_id)
    source = site.lead.get(f"{site.path}/protocol")["source"]
    changed = source.replace("  - {id: fracture, type: finding, label: Fracture}\n", "")
    assert changed != source
    site.lead.call("POST", f"{site.path}/protocol", {"source": changed, "replaces": 1})

    faults = [
        lambda route: route.fulfill(status=200, body="Welcome to the guest network"),
        lambda route: (route.fetch(), route.abort()),  # it arrives, and its reply does not
        lambda route: route.fulfill(status=403, body="<h1>Blocked by the proxy</h1>"),
        lambda route: route.fulfill(status=429, headers={"retry-after": "1"}, json={"detail": "Too many."}),
    ]
    context.route("**/api/v1/**", lambda route: faults.pop()(route) if faults else route.continue_())
    context.set_offline(False)
    page = context.new_page()
    page.goto(address.partition("/projects")[0])
    record = device.received(page, site)
    assert not faults
    assert len(record.takes[0].checksums) == len(waiting["chunks"]) * len(record.takes[0].checksum(0))
    assert record.lost_s(0, fed) < 0.2
    assert record.read.answers["fracture"] == "possibly"
    states = {each.reader_id: each.state for each in site.all(Assignment)}
    assert states == {room.reader.id: AssignmentState.SURPLUS, other.id: AssignmentState.OPEN}


def test_a_read_goes_on_when_the_login_ends_and_waits_while_somebody_else_has_the_browser(browser, room):
    site, other = room.site, room.site.member()
    site.add_cases(1)
    page = web.new_page(browser, script=device.TAPPED)
    page.goto(room.link())
    web.button(page, "Set a password").click()
    page.get_by_label("New password").fill(PASSWORD)
    web.button(page, "Save").click()
    expect(web.button(page, "Set a password")).to_be_hidden()
    prefetches = []
    page.route("**/upcoming", lambda route: prefetches.append(route), times=1)
    page.get_by_role("link", name="Start reading").click()
    web.start(page)
    record_more(page, 1)
    with site.db.write() as session:
        session.execute(delete(Login).filter_by(user_id=room.reader.id))
    with page.expect_response("**/upcoming") as refused:
        prefetches[0].continue_()
    assert refused.value.status == 401
    see(page, "On this device: sign in to send")
    record_more(page)
    assert page.get_by_role("dialog").count() == 0  # nothing covers the image
    web.button(page, "Sign in").click()
    page.get_by_role("dialog").get_by_role("textbox", name="Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Received", exact=True)).to_be_visible()

    # The other has withdrawn, which would erase their own drafts of this project. At first no tab says so.
    other.call("POST", f"{site.path}/withdrawal")
    link = room.link(other)
    page.request.post(f"{room.url}/api/ui/login/link", data={"token": link.partition("#")[2]})
    see(page, "On this device: sign in to send")
    fed = record_more(page, 1)
    theirs, sent = page.context.new_page(), []
    theirs.on("request", lambda request: "/reads/" in request.url and sent.append(request.url))
    theirs.goto(link)
    see(page, "Somebody signed in or out in another tab")
    page.wait_for_function("() => stream.getTracks()[0].readyState === 'ended'")
    see(theirs, "You are in no project yet")
    assert device.stored(theirs)["chunks"]
    assert (theirs.get_by_text("Case 1").count(), sent) == (0, [])

    page.context.route("**/api/v1/**", lambda route: route.abort())
    theirs.close()
    page.goto(room.link())
    see(page, f"({other.email}) is signed in here")
    page.get_by_role("button", name="Switch to").click()
    see(page, "Case 1 is begun and not yet submitted")
    web.button(page, "Made-Up Tester").click()
    page.get_by_role("menuitem", name="Sign out").click()
    see(page, "A read of yours is not yet wholly received")
    web.button(page, "Stay signed in").click()
    page.context.unroute("**/api/v1/**")
    page.get_by_role("link", name="Continue reading").click()
    web.button(page, "Go to the form").click()
    web.button(page, "Submit").click()
    see(page, "You have read every case")
    record = device.received(page, site)
    assert (record.read.reader_id, len(record.takes)) == (room.reader.id, 1)
    assert record.lost_s(0, fed) < 0.2


def test_a_full_device_is_noticed_before_recording_and_during_it_in_a_browser_without_opus(browser, room):
    lying = """
        delete window.AudioEncoder;
        navigator.storage.estimate = async () => ({ quota: 1e10, usage: 0 });
        const put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = function (...what) {
            const request = put.apply(this, what);
            if (window.full) this.transaction.abort();
            return request;
        };
    """
    room.site.add_cases(1)
    page = web.new_page(browser, script=device.TAPPED + lying)
    devtools = page.context.new_cdp_session(page)
    page.goto(f"{room.url}/healthz")
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": room.url, "quotaSize": 1_000_000})
    web.enter_room(page, room.link())
    see(page, "This device has too little room to save a recording")
    see(page, "We can hear you")
    see(page, "The image appears when the recording starts")
    expect(web.button(page, "Start")).to_be_disabled()
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": room.url})
    web.start(page)

    fed = record_more(page)
    page.evaluate("window.full = true")
    see(page, "This device cannot save any more")
    expect(web.button(page, "Resume")).to_be_disabled()
    page.evaluate("window.full = false")
    web.start(page, "Resume")
    web.submit(page)
    see(page, "You have read every case")
    record = device.received(page, room.site)
    assert [take.codec for take in record.takes] == ["pcm16", "pcm16"]
    assert [each["take"] for each in record.of_kind("device_full")] == [0]
    assert record.lost_s(0, fed) < 0.2


# Format 1, as the release that first wrote it made it. Never bring this or the sample up to date.
PLANT_FORMAT_1 = """({ drafts, chunks }) => new Promise((done) => {
    const opening = indexedDB.open('readtrace', 1);
    opening.onupgradeneeded = ({ target: { result: db } }) => {
        const ofDrafts = db.createObjectStore('drafts', { keyPath: 'readId' });
        const ofChunks = db.createObjectStore('chunks', { keyPath: ['readId', 'takeId', 'seq'] });
        ofDrafts.createIndex('userId', 'userId');
        for (const draft of drafts) ofDrafts.put(draft);
        for (const chunk of chunks) ofChunks.put({ ...chunk, body: Uint8Array.fromBase64(chunk.body) });
    };
    opening.onsuccess = () => done(opening.result.close());
})"""


def test_work_in_the_first_stored_format_waits_for_a_removed_reader_and_then_arrives_whole(browser, room):
    site, reader = room.site, room.reader
    read_id, _ = site.open_read(reader)
    sample = json.loads((UNSENT / "format-1.json").read_text())
    (draft,) = sample["drafts"]
    draft |= {"readId": read_id, "userId": reader.id, "projectId": site.project_id}
    sample["chunks"] = [chunk | {"readId": read_id} for chunk in sample["chunks"]]
    # A read that the server does not know, as after an old backup was restored, comes before it.
    sample["drafts"].append(draft | {"readId": "0" * 32, "caseNumber": 9, "submitted": False})
    sample["chunks"].append(sample["chunks"][0] | {"readId": "0" * 32})
    removal = f"{site.path}/members/{reader.id}/removal"
    site.lead.call("PUT", removal)
    page = web.new_page(browser)
    page.goto(f"{room.url}/healthz")
    page.evaluate(PLANT_FORMAT_1, sample)
    with page.expect_response(f"**/reads/{read_id}/takes/**"):
        page.goto(room.link())
    see(page, "Case 1 of a project that you are no longer in is kept on this device")
    assert len(device.stored(page)["chunks"]) == len(sample["chunks"])

    site.lead.call("DELETE", removal)
    page.goto(f"{room.url}{site.path}/read")
    see(page, "You have read every case")
    page.get_by_role("link", name="Back to your projects").click()
    see(page, "Case 9 is kept on this device, because the server would not take it: There is no such read")
    expect(page.get_by_role("alert").filter(has_text="Case 1")).to_have_count(0)
    web.button(page, "Erase from this device").click()
    web.button(page, "Erase it for good").click()
    record = device.received(page, site)
    assert record.read.answers == draft["cleaned"]
    assert record.read.duration_s == pytest.approx(draft["recordedS"], abs=0.1)
    assert abs(record.sound).max() > 0.05
    assert len(record.pointer) >= 3
