from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import update
from starlette.testclient import TestClient

from readtrace.accounts.logins import issue_link
from readtrace.accounts.models import Login, ProjectLink, User
from readtrace.accounts.users import find_user
from readtrace.cli import users as user_commands
from readtrace.core.tables import now
from tests.support.chunks import Take
from tests.support.people import Person
from tests.support.site import at_once, make_past, on_both_databases, on_one_database

EMAIL, PASSWORD = "new.reader@example.org", "a made-up password"


def invite(site, email=EMAIL):
    member = {"name": "New Reader", "email": email, "role": "reader"}
    return site.lead.call("POST", f"{site.path}/members", member)["path"]


def renew(site):
    (user_id,) = (user.id for user in site.all(User) if user.email == EMAIL)
    return site.lead.http.post(f"/api/ui{site.path}/members/{user_id}/link")


def operators_link(site, email=EMAIL):
    with site.db.write() as session:
        return issue_link(session, find_user(session, email))


def use(person, link):
    return person.http.post("/api/ui/login/link", json={"token": link.partition("#")[2]})


def log_in(person, password=PASSWORD, email=EMAIL):
    return person.http.post("/api/ui/login/password", json={"email": email, "password": password})


def is_signed_in(person):
    return person.http.get("/api/ui/me").is_success


def with_password(site):
    person = site.visitor()
    person.join(invite(site))
    person.call("PUT", "/me/password", {"current": "", "new": PASSWORD})
    return person


@on_both_databases
def test_a_link_works_once_even_when_opened_in_several_places_at_once(site):
    link = invite(site)
    responses = at_once([partial(use, site.visitor(), link) for _ in range(6)])
    assert sorted(response.status_code for response in responses) == [204] + [401] * 5


def test_a_link_ends_when_it_is_replaced_or_expires(site):
    first, second = invite(site), renew(site).json()["path"]
    assert use(site.visitor(), first).status_code == 401
    make_past(site.db, ProjectLink.expires_at)
    assert use(site.visitor(), second).status_code == 401


def test_a_password_signs_in_and_a_failure_does_not_say_who_has_an_account(site):
    with_password(site)
    person = site.visitor()
    failures = [log_in(person, "wrong"), log_in(person, email="x@example.org")]
    failures.append(log_in(person, "", email=site.lead.email))  # who has set no password
    assert len({(response.status_code, response.text) for response in failures}) == 1
    assert not is_signed_in(person)
    log_in(person, email=" New.Reader@Example.org ")
    assert person.get("/me")["email"] == EMAIL


def test_changing_a_password_needs_the_old_one_and_signs_out_other_browsers(site):
    here, elsewhere = with_password(site), site.visitor()
    assert log_in(elsewhere).status_code == 204
    tries = [("wrong", "twelve chars"), (PASSWORD, "eleven char"), (PASSWORD, "twelve chars")]
    replies = [here.http.put("/api/ui/me/password", json={"current": old, "new": new}) for old, new in tries]
    assert [reply.status_code for reply in replies] == [403, 422, 204]
    assert (is_signed_in(here), is_signed_in(elsewhere), log_in(elsewhere).status_code) == (True, False, 401)


def test_a_new_link_shuts_out_whoever_had_the_account(site):
    before, owner = with_password(site), site.visitor()
    owner.join(operators_link(site))
    assert (is_signed_in(owner), is_signed_in(before), log_in(before).status_code) == (True, False, 401)


def test_a_lead_who_opened_an_account_in_anothers_name_does_not_become_admin_with_it(site, monkeypatch):
    lead_in_disguise = with_password(site)
    monkeypatch.setattr(user_commands, "load_settings", lambda: site.installation.settings)
    user_commands.admin(EMAIL)
    assert (is_signed_in(lead_in_disguise), log_in(lead_in_disguise).status_code) == (False, 401)


def test_a_lead_gets_no_link_to_an_account_in_use_or_to_an_admins(site):
    other = site.other_project()
    site.visitor().join(invite(site))
    assert renew(site).status_code == 403
    site.visitor().join(operators_link(site))
    assert (invite(other), renew(other).status_code) == (None, 403)
    with site.db.write() as session:
        session.add(User(email="admin@example.org", name="Admin", is_admin=True))
    link = operators_link(site, "admin@example.org")
    assert invite(site, "admin@example.org") is None
    assert use(site.visitor(), link).status_code == 204


def test_a_recording_refused_while_the_login_was_expired_is_taken_after_signing_in(site):
    (read_id, _), take = site.open_read(), Take()
    make_past(site.db, Login.expires_at)
    assert site.lead.put_chunk(read_id, take.id, 0, take.chunks()[0]).status_code == 401
    site.lead.join(operators_link(site, site.lead.email))
    site.lead.send_read(read_id, take)
    assert site.lead.stage(read_id) == "sealing"


@on_one_database
def test_a_visit_renews_a_login_but_not_past_its_longest_life(site):
    people = with_password(site), site.lead  # who has none

    def days_left_after_a_visit(age):
        with site.db.write() as session:
            times = {"created_at": now() - timedelta(days=age), "expires_at": now() + timedelta(hours=2)}
            session.execute(update(Login).values(times))
        ends = [person.get("/me")["id"] for person in people]
        ends = [login.expires_at for each in ends for login in site.all(Login) if login.user_id == each]
        return [round((end - now()) / timedelta(days=1)) for end in ends]

    assert [days_left_after_a_visit(age) for age in (1, 28, 85)] == [[7, 30], [2, 30], [-55, 5]]
    assert [is_signed_in(person) for person in people] == [False, True]


@on_one_database
def test_a_person_sees_and_ends_their_other_logins_and_an_admin_ends_all(site):
    here, elsewhere = with_password(site), site.visitor()
    elsewhere.http.headers["user-agent"] = "Mozilla/5.0 (Windows NT 10.0; rv:140.0) Gecko Firefox/140.0"
    log_in(elsewhere)
    log_in(elsewhere)  # which replaces the first
    listed = [(each["browser"], each["is_this_one"]) for each in here.get("/me/browsers")]
    assert listed == [("Firefox, Windows", False), ("", True)]
    here.call("DELETE", "/me/browsers")
    assert (is_signed_in(here), is_signed_in(elsewhere), is_signed_in(site.lead)) == (True, False, True)
    site.member(None, admin=True).call("DELETE", f"/admin/accounts/{here.get('/me')['id']}/logins")
    assert (is_signed_in(here), is_signed_in(site.lead), log_in(here).status_code) == (False, True, 204)


@on_one_database
def test_a_password_that_is_easy_to_guess_is_refused_and_a_long_one_is_kept_whole(site):
    def choose(password):
        return site.lead.http.put("/api/ui/me/password", json={"current": "", "new": password}).status_code

    easy = ["password1234", "qwertyuiop123", "1qaz2wsx3edc", "a" * 30, "Readtrace123", site.lead.email]
    assert [choose(each) for each in easy] == [422] * len(easy)
    long = "Émile's ladder 梯子 leans on the wall " * 4
    assert choose(long) == 204
    tries = [long[:-1], long.lower(), long]
    assert [log_in(site.visitor(), each, site.lead.email).status_code for each in tries] == [401, 401, 204]


def test_a_copy_of_the_cookie_is_useless_after_signing_out(site):
    copy = site.visitor()
    copy.http.cookies.update(site.lead.http.cookies)
    assert is_signed_in(copy)
    site.lead.call("DELETE", "/login")
    assert not is_signed_in(copy)


@on_one_database
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_hidden_from_scripts_and_no_secret_is_stored_as_it_is(site, scheme):
    person, link = Person(TestClient(site.app, base_url=f"{scheme}://testserver")), invite(site)
    flags = set(use(person, link).headers["set-cookie"].lower().split("; "))
    assert flags >= {"httponly", "samesite=lax"}
    assert ("secure" in flags) == (scheme == "https")

    person.call("PUT", "/me/password", {"current": "", "new": PASSWORD})
    stored = b"".join(path.read_bytes() for path in site.installation.settings.data_dir.glob("readtrace.db*"))
    assert EMAIL.encode() in stored
    for secret in (PASSWORD, link.partition("#")[2], person.http.cookies["readtrace_login"]):
        assert secret.encode() not in stored
