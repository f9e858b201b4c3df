"""What a secret that somebody else has seen can open."""

from readtrace.accounts.admins import recovery_link
from readtrace.projects.models import Role
from tests.accounts.test_signing_in import (
    EMAIL,
    invite,
    is_signed_in,
    log_in,
    renew,
    use,
    with_password,
)
from tests.support.site import on_one_database

pytestmark = on_one_database


def projects(person):
    return [each["name"] for each in person.get("/projects")]


def whose(person, link):
    return person.call("POST", "/login/link/owner", {"token": link.partition("#")[2]})


def test_a_lead_who_opened_an_account_in_anothers_name_enters_no_other_project_with_it(site):
    disguised, other = with_password(site), site.other_project()
    token = disguised.call("POST", "/me/tokens", {"name": "A script", "days": None})["token"]
    welcome = other.lead.call("POST", f"{other.path}/members", {"name": "N", "email": EMAIL, "role": "lead"})

    assert projects(disguised) == ["Chest"]
    assert disguised.http.get(f"/api/ui{other.path}/members").status_code == 404
    assert disguised.http.post(f"/api/ui{other.path}/withdrawal").status_code == 404
    by_token = site.visitor().http.get("/api/v1/projects", headers={"authorization": f"Bearer {token}"})
    assert by_token.json() == []
    assert other.lead.http.put(f"/api/ui{other.path}/members/{other.lead.id}/removal").status_code == 409
    other.lead.call("PUT", f"{other.path}/members/{welcome['user_id']}/removal")
    assert disguised.get("/me/departures") == []
    other.lead.call("DELETE", f"{other.path}/members/{welcome['user_id']}/removal")

    owner = site.visitor()
    with site.db.write() as session:
        link = recovery_link(session, welcome["user_id"], actor=None)
    owner.join(link)
    assert (projects(owner), is_signed_in(disguised)) == (["Chest", "Other"], False)
    assert use(owner, welcome["path"]).status_code == 401
    assert invite(site.other_project("Third")) is None
    assert projects(owner) == ["Chest", "Other", "Third"]


def test_a_second_projects_link_needs_the_account_and_ends_what_the_first_lead_may_know(site):
    reader, copy, other = with_password(site), site.visitor(), site.other_project()
    copy.http.cookies.update(reader.http.cookies)
    reader.call("POST", "/me/tokens", {"name": "A script", "days": None})
    first, welcome = invite(other), renew(other).json()
    link = welcome["path"]
    assert (welcome["needs_account"], use(reader, first).status_code) == (True, 401)
    (waiting,) = other.lead.get(f"{other.path}/members?stage=invited")["members"]
    assert (waiting["email"], waiting["has_link"]) == (EMAIL, True)
    assert [use(person, link).status_code for person in (site.visitor(), other.lead)] == [403, 403]
    assert [whose(person, link)["step"] for person in (other.lead, reader)] == ["sign_in_first", "accept"]

    reader.join(link)
    assert (projects(reader), reader.get("/me/tokens")) == (["Chest", "Other"], [])
    assert (is_signed_in(copy), log_in(copy).status_code, renew(other).status_code) == (False, 401, 403)


def test_a_newcomer_to_two_projects_opens_both_links_in_either_order(site):
    first, second, reader = invite(site), invite(site.other_project()), site.visitor()
    reader.join(second)
    assert (projects(reader), use(site.visitor(), first).status_code) == (["Other"], 403)
    reader.join(first)
    assert projects(reader) == ["Chest", "Other"]


def test_an_admins_invitation_proves_the_address_and_a_leads_never_opens_an_admins_account(site):
    other, reader, admin = site.other_project(), site.visitor(), site.member(Role.LEAD, admin=True)
    held = invite(other)
    reader.join(admin.call("POST", f"{site.path}/members", {"name": "N", "email": EMAIL})["path"])
    assert (projects(reader), use(site.visitor(), held).status_code) == (["Chest", "Other"], 401)

    welcome = site.lead.call("POST", f"{site.path}/members", {"name": "N", "email": "next@example.org"})
    admin.call("PUT", f"/admin/accounts/{welcome['user_id']}/admin")
    assert use(site.visitor(), welcome["path"]).status_code == 401


def test_the_page_learns_whose_login_a_link_would_replace_without_spending_it(site):
    link, reader = invite(site), site.visitor()
    asked = whose(site.lead, link)
    assert (asked["owner"]["email"], asked["displaces"]["email"]) == (EMAIL, site.lead.email)
    assert (whose(reader, link)["displaces"], site.lead.get("/me")["id"]) == (None, site.lead.id)
    reader.join(link)
    with site.db.write() as session:
        link = recovery_link(session, reader.get("/me")["id"], actor=None)
    assert whose(reader, link) | {"owner": None} == {"owner": None, "displaces": None, "step": "sign_in"}
