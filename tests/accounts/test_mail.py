import re
from dataclasses import replace

import pytest

from readtrace.accounts import mail
from readtrace.accounts.logins import issue_link
from readtrace.accounts.mail_models import Mail
from readtrace.accounts.models import Identity, User
from readtrace.accounts.users import ensure_user
from readtrace.jobs.models import Job, Queue
from readtrace.jobs.queue import next_due
from readtrace_worker.handlers import Handlers
from tests.accounts.mail_server import mail_server
from tests.accounts.test_signing_in import PASSWORD, is_signed_in, log_in, use
from tests.support.site import make_past, on_one_database

ADDRESS = "https://reads.example.org"


@pytest.fixture
def inbox(site):
    with mail_server() as inbox:
        url = f"smtp+plain://127.0.0.1:{inbox.port}"
        update = {"smtp_url": url, "mail_from": "reads@example.org", "public_url": ADDRESS}
        settings = site.installation.settings.model_copy(update=update)
        site.installation = site.app.state.installation = replace(site.installation, settings=settings)
        cookies = site.lead.http.cookies
        cookies["__Host-readtrace_login"] = cookies["readtrace_login"]
        yield inbox


def visitor(site):
    person = site.visitor()
    person.http.base_url = "https://testserver"  # the cookie is for HTTPS alone
    return person


def invite(site, email):
    """The link that the lead is shown."""
    with site.db.write() as session:
        user, lead = ensure_user(session, email=email, name="A Reader"), session.get_one(User, site.lead.id)
        project = {"project_id": site.project_id, "project_name": "Chest"}
        assert mail.invite(session, site.installation.settings, user, inviter=lead, **project)
        return issue_link(session, user)


def links(inbox):
    return [link for each in inbox.messages for link in re.findall(r"\S+/join\S+", each.get_content())]


@on_one_database
def test_an_invitation_has_a_link_of_its_own_and_either_link_ends_both(site, inbox):
    shown = [invite(site, email) for email in ("one@example.org", "two@example.org", site.lead.email)]
    site.run_jobs()
    assert inbox.recipients == ["one@example.org", "two@example.org", site.lead.email]
    assert {message["Subject"] for message in inbox.messages} == {"Invitation to Chest"}
    mailed = links(inbox)
    assert [link.partition("#")[0] for link in mailed] == [f"{ADDRESS}/join"] * 2  # the lead has a way in
    stored = b"".join(path.read_bytes() for path in site.installation.settings.data_dir.glob("readtrace.db*"))
    assert b"Invitation to Chest" in stored
    assert not any(link.partition("#")[2].encode() in stored for link in mailed)
    tries = [shown[0], mailed[0], mailed[1], shown[1], mailed[1]]
    assert [use(visitor(site), link).status_code for link in tries] == [204, 401, 204, 401, 401]


@on_one_database
def test_a_second_projects_mail_takes_the_account_from_a_lead_who_opened_it(site, inbox):
    other, disguised, owner = site.other_project(), visitor(site), visitor(site)
    person = {"name": "A Reader", "email": "one@example.org"}
    disguised.join(site.lead.call("POST", f"{site.path}/members", person)["path"])
    other.lead.http.base_url = "https://testserver"
    other.lead.call("POST", f"{other.path}/members", person)
    site.run_jobs()
    owner.join(links(inbox)[-1])
    assert (len(owner.get("/projects")), is_signed_in(disguised)) == (2, False)


@on_one_database
def test_asking_for_a_reset_tells_nothing_and_shuts_nobody_out_until_its_link_is_opened(site, inbox):
    site.lead.call("PUT", "/me/password", {"current": "", "new": PASSWORD})
    site.lead.call("POST", "/me/tokens", {"name": "A script", "days": None})
    stranger, owner = visitor(site), visitor(site)
    replies = [
        stranger.http.post("/api/ui/login/reset", json={"email": email}, headers={"host": "other.example"})
        for email in ["nobody@example.org", *[site.lead.email] * 5]
    ]
    assert {(reply.status_code, reply.text) for reply in replies} == {(204, "")}
    site.run_jobs()
    assert inbox.recipients == [site.lead.email] * 3
    assert all(link.startswith(f"{ADDRESS}/join?password#") for link in links(inbox))
    assert is_signed_in(site.lead)
    assert log_in(owner, email=site.lead.email).status_code == 204

    assert [use(owner, link).status_code for link in links(inbox)] == [204, 401, 401]
    assert not is_signed_in(site.lead)
    assert (owner.get("/me")["has_password"], owner.get("/me/tokens")) == (False, [])

    make_past(site.db, Mail.created_at)
    stranger.call("POST", "/login/reset", {"email": site.lead.email})
    site.run_jobs()
    latest = max(site.all(Mail), key=lambda each: each.created_at)
    assert 59 < (latest.link_expires_at - latest.sent_at).total_seconds() / 60 <= 60
    make_past(site.db, Mail.link_expires_at)
    assert use(stranger, links(inbox)[3]).status_code == 401


@on_one_database
def test_a_mailbox_does_not_stand_in_for_the_identity_provider(site, inbox):
    settings = site.installation.settings.model_copy(update={"oidc_issuer": "https://login.example.org"})
    site.installation = replace(site.installation, settings=settings)
    with site.db.write() as session:
        session.add(Identity(user_id=site.lead.id, issuer=settings.oidc_issuer, subject="ana"))
    visitor(site).call("POST", "/login/reset", {"email": site.lead.email})
    site.run_jobs()
    assert (inbox.recipients, links(inbox)) == ([site.lead.email], [])


@on_one_database
def test_a_mail_is_tried_again_unless_refused_for_good_and_none_goes_to_the_deactivated(site, inbox):
    admin = visitor(site)
    with site.db.write() as session:
        session.get_one(User, site.lead.id).is_admin = True
    admin.http.cookies.update(site.lead.http.cookies)
    for name in ("busy", "unknown", "gone"):
        invite(site, f"{name}@example.org")
    (gone,) = admin.get("/admin/accounts?search=gone@")["items"]
    admin.call("POST", f"/admin/accounts/{gone['id']}/deactivate")
    inbox.refusals += ["451 Try later", "550 No such mailbox"]
    for _ in range(3):
        Handlers(site.installation).run(next_due(site.db, Queue.DEFAULT))
    outbox = admin.get("/admin/mail")
    assert (outbox["waiting"], outbox["failed"], outbox["last_sent_at"]) == (1, 1, None)
    assert [each["problem"] for each in outbox["unsent"]] == [
        "The mail server refused the address unknown@example.org: 550 No such mailbox",
        "The mail server refused the address busy@example.org: 451 Try later",
    ]

    make_past(site.db, Job.due_at)
    site.run_jobs()
    assert inbox.recipients == ["busy@example.org"]
    admin.call("POST", "/admin/mail/retry")
    assert admin.call("POST", "/admin/mail/test")
    site.run_jobs()
    assert inbox.recipients == ["busy@example.org", "unknown@example.org", site.lead.email]
    assert admin.get("/admin/mail")["unsent"] == []
    assert use(visitor(site), links(inbox)[0]).status_code == 204


@on_one_database
def test_with_no_mail_server_nothing_is_queued_and_an_admin_makes_the_link(site):
    person = site.visitor()
    person.call("POST", "/login/reset", {"email": site.lead.email})
    assert (person.get("/login")["mails_links"], site.all(Mail), site.all(Job)) == (False, [], [])
    person.join(site.member(None, admin=True).call("POST", f"/admin/accounts/{site.lead.id}/link")["url"])
    assert person.get("/me")["id"] == site.lead.id
