import threading
from collections import Counter
from datetime import timedelta
from functools import partial

import pytest
from starlette.testclient import TestClient
from structlog.testing import capture_logs

from readtrace.accounts import passwords, throttle
from readtrace.accounts.models import Strike
from readtrace.api import accounts as routes
from readtrace.api.turns import Turns
from readtrace.core.errors import TooManyError
from readtrace.core.installation import connect
from readtrace.core.tables import now
from tests.accounts.test_signing_in import EMAIL, PASSWORD, invite, log_in, use, with_password
from tests.support.chunks import Take
from tests.support.people import Person
from tests.support.site import at_once, on_both_databases, on_one_database


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It stands still, so that no strike is forgotten on a slow machine."""
    moment = [now()]
    monkeypatch.setattr(throttle, "now", lambda: moment[0])
    return moment


def at(site, address):
    client = TestClient(site.app, client=(address, 50_000))
    client.portal = site.lead.http.portal
    return Person(client)


def guess(person, times, email=EMAIL):
    return Counter(log_in(person, "wrong", email).status_code for _ in range(times))


@on_one_database
def test_guessing_is_slowed_alike_with_and_without_an_account_and_a_restart_forgets_nothing(site, clock):
    with_password(site)
    stranger, emails = at(site, "192.0.2.1"), (EMAIL, "nobody@example.org")
    with capture_logs() as logs:
        assert [guess(stranger, 12, email) for email in emails] == [{401: 10, 429: 2}] * 2
    assert [entry["address"] for entry in logs if "reason" in entry] == ["192.0.2.1"] * 20
    assert "example.org" not in str(logs)
    site.app.state.installation = restarted = connect(site.installation.settings)
    replies = [log_in(stranger, PASSWORD, email.upper()) for email in emails]
    assert {(reply.status_code, reply.headers["retry-after"], reply.text) for reply in replies} == {
        (429, "120", '{"detail":"There have been too many tries. Try again in 120 seconds."}')
    }
    assert log_in(at(site, "192.0.2.2")).status_code == 204  # one address locks nobody else out

    clock[0] += timedelta(minutes=2)
    assert guess(stranger, 2) == {401: 1, 429: 1}
    clock[0] += timedelta(hours=1)
    assert log_in(stranger).status_code == 204
    assert len(site.all(Strike)) == 3  # of this sign-in: the rest have expired
    restarted.db.close()


@on_one_database
def test_many_addresses_gain_little_and_cannot_keep_a_doctor_from_their_usual_browser(site, clock):
    usual, insider = with_password(site), site.lead
    usual.call("DELETE", "/login")
    assert sum((guess(at(site, f"192.0.2.{n}"), 8) for n in range(3)), Counter()) == {401: 20, 429: 4}
    assert [log_in(person).status_code for person in (at(site, "192.0.2.9"), insider, usual)] == [
        429,
        429,
        204,
    ]
    clock[0] += timedelta(minutes=1)
    assert log_in(at(site, "192.0.2.9")).status_code == 204
    assert guess(usual, 11) == {401: 10, 429: 1}


@on_one_database
@pytest.mark.parametrize("remedy", ["password", "browsers"])
def test_a_browser_that_was_shut_out_cannot_use_up_the_owners_tries(site, monkeypatch, remedy):
    for name in ("KNOWN_BROWSER", "ACCOUNT"):
        monkeypatch.setattr(throttle, name, getattr(throttle, name)._replace(at_once=1))
    owner, thief = with_password(site), site.visitor()
    thief.http.cookies.update(owner.http.cookies)
    assert guess(thief, 2) == {401: 1, 429: 1}
    if remedy == "password":
        owner.call("PUT", "/me/password", {"current": PASSWORD, "new": PASSWORD})
    else:
        owner.call("DELETE", "/me/browsers")
    guess(thief, 2)
    assert [log_in(person).status_code for person in (thief, owner)] == [429, 204]


@on_one_database
def test_one_persons_typos_do_not_stop_a_hospital_but_trying_many_accounts_is_stopped(site, monkeypatch):
    monkeypatch.setattr(throttle, "ADDRESS", throttle.ADDRESS._replace(at_once=12))
    with_password(site)
    assert guess(at(site, "2001:db8::1"), 15, "clumsy@example.org") == {401: 10, 429: 5}
    assert [log_in(at(site, "2001:db8::1")).status_code for _ in range(3)] == [204] * 3
    spray = [log_in(at(site, f"2001:db8::{n}"), email=f"{n}@example.org").status_code for n in range(3)]
    assert spray == [401, 401, 429]


@on_both_databases
def test_guesses_from_several_processes_at_once_cannot_outrun_the_limit(installation):
    def strike(own):
        try:
            throttle.Attempt(own, {throttle.ACCOUNT: EMAIL, throttle.KNOWN_BROWSER: EMAIL}).strike()
        except TooManyError:
            return False
        return True

    other = connect(installation.settings)
    assert sum(at_once([partial(strike, own) for own in [installation, other] * 12])) == 10
    other.db.close()


@on_one_database
def test_wrong_links_tokens_resets_and_password_changes_are_limited_too(site, monkeypatch):
    for name in ("WRONG_LINKS", "WRONG_TOKENS", "RESETS", "PASSWORD_CHANGE"):
        monkeypatch.setattr(throttle, name, getattr(throttle, name)._replace(at_once=2))
    person, stranger = with_password(site), site.visitor()  # which was one change
    token = site.lead.call("POST", "/me/tokens", {"name": "A script", "days": None})["token"]

    def with_token(token):
        return stranger.http.get("/api/v1/projects", headers={"authorization": f"Bearer {token}"})

    tries = [
        lambda: use(stranger, "#wrong"),
        lambda: with_token("rt_wrong"),
        lambda: stranger.http.post("/api/ui/login/reset", json={"email": EMAIL}),
        lambda: person.http.put("/api/ui/me/password", json={"current": "wrong", "new": PASSWORD}),
    ]
    statuses = [[each().status_code for _ in range(3)] for each in tries]
    assert statuses == [[401, 401, 429], [401, 401, 429], [204, 204, 429], [403, 429, 429]]
    assert (with_token(token).status_code, use(stranger, invite(site, "b@example.org")).status_code) == (
        200,
        204,
    )


@on_one_database
def test_a_flood_hashes_one_password_at_a_time_while_uploads_and_known_browsers_go_on(site, monkeypatch):
    usual, (read_id, _) = with_password(site), site.open_read()
    hashing, released, refused = [], threading.Event(), threading.Semaphore(0)
    monkeypatch.setattr(routes, "STRANGERS_HASHING", Turns(threads=1, waiting=2))
    monkeypatch.setattr(passwords._passwords, "hash", lambda _: hashing.append(1) or released.wait(120))

    def flood(number):
        status = log_in(site.visitor(), email=f"{number}@example.org").status_code
        refused.release()
        return status

    def meanwhile():
        try:
            assert all(refused.acquire(timeout=120) for _ in range(5))
            upload = site.lead.put_chunk(read_id, "a" * 32, 0, Take().chunks()[0])
            return upload.status_code, log_in(usual).status_code, len(hashing) <= 1
        finally:
            released.set()

    during, *statuses = at_once([meanwhile, *(partial(flood, number) for number in range(8))])
    assert (during, Counter(statuses)) == ((204, 204, True), {401: 3, 429: 5})
