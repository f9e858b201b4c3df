from playwright.sync_api import expect
from sqlalchemy import delete

from readtrace.accounts.models import Login
from readtrace.reads.models import StoredChunk
from tests.accounts.providers import real_provider
from tests.support import browser as web

SIGN_IN = "Sign in with your organisation"


def authorize(page, subject):
    page.get_by_placeholder("sub").fill(subject)
    web.button(page, "Authorize").click()


def test_a_reader_joins_through_the_provider_and_signs_in_again_while_dictating(browser, room):
    site, page = room.site, web.new_page(browser)
    site.add_cases(1)
    with real_provider() as provider:
        provider.serve(site, room.url, oidc_only=True)
        page.goto(room.link())
        web.allow(page, provider.issuer)
        web.button(page, SIGN_IN).click()
        authorize(page, "ana")
        page.get_by_role("link", name="Start reading").click()
        web.start(page)
        page.evaluate("window.isTheSamePage = true")

        with site.db.write() as session:
            session.execute(delete(Login))
        received = len(site.all(StoredChunk))
        web.button(page, "Sign in").click()
        with page.context.expect_page() as opened:
            web.button(page, SIGN_IN).click()
        with opened.value.expect_event("close"):
            authorize(opened.value, "ana")
        expect(page.get_by_role("dialog")).to_be_hidden()
        while len(site.all(StoredChunk)) < received + 2:
            page.wait_for_event("requestfinished")
    assert page.evaluate("window.isTheSamePage")
    expect(web.button(page, "Finish dictation")).to_be_visible()
    assert page.problems == []
