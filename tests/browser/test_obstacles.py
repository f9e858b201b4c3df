"""What stands in the way of recording is named, with what to do about it."""

import pytest
from playwright.sync_api import expect

from tests.support import browser as web


@pytest.fixture
def link(room):
    room.site.add_cases(1)
    return room.link()


def test_a_refused_microphone_says_how_to_allow_it_and_then_works(link):
    with web.chromium(web.hum(), "--deny-permission-prompts") as browser:
        page = web.new_page(browser, microphone=False)
        web.enter_room(page, link)
        expect(page.get_by_text("The microphone is blocked. Allow it for this site")).to_be_visible()
        expect(web.button(page, "Start")).to_be_disabled()
        page.context.grant_permissions(["microphone"])
        web.button(page, "Try again").click()
        web.start(page)


def test_a_silent_microphone_does_not_pass_the_check(link):
    with web.chromium(web.silence(2)) as browser:
        page = web.new_page(browser)
        web.enter_room(page, link)
        expect(page.get_by_text("We cannot hear you. Check that the microphone is not muted")).to_be_visible()
        expect(page.get_by_text("The image appears when the recording starts.")).to_be_visible()
        expect(web.button(page, "Start")).to_be_disabled()


def test_without_webgl_nothing_is_recorded(link):
    with web.chromium(web.hum(), "--disable-3d-apis") as browser:
        page = web.new_page(browser)
        web.enter_room(page, link)
        expect(page.get_by_text("The viewer needs WebGL 2. Turn on graphics acceleration")).to_be_visible()
        expect(web.button(page, "Start")).to_have_count(0)


def test_plain_http_off_localhost_asks_for_https(link):
    with web.chromium(web.hum(), "--host-resolver-rules=MAP hospital 127.0.0.1") as browser:
        page = web.new_page(browser)
        web.enter_room(page, link.replace("127.0.0.1", "hospital"))
        expect(page.get_by_text("Browsers allow the microphone only over HTTPS")).to_be_visible()
