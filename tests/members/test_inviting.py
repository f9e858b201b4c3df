import csv
import io
from dataclasses import replace
from functools import partial

from sqlalchemy import update

from readtrace.accounts.audit_models import AuditEntry
from readtrace.accounts.mail_models import Mail
from readtrace.accounts.models import ProjectLink, User
from readtrace.core.tables import now
from readtrace.projects.models import Member, Role
from tests.support.chunks import Take
from tests.support.site import at_once, make_past, on_both_databases, on_one_database


def preview(site, text):
    headers = {"content-type": "application/octet-stream"}
    return site.lead.http.post(f"/api/ui{site.path}/roster", content=text, headers=headers).json()


def invite(site, *emails):
    people = [{"name": "New", "email": email} for email in emails]
    return site.lead.call("POST", f"{site.path}/invitations", {"people": people})["people"]


def opens(site, link):
    return site.visitor().http.post("/api/ui/login/link", json={"token": link.partition("#")[2]}).is_success


def listed(site, **query):
    return site.lead.http.get(f"/api/ui{site.path}/members", params=query).json()


@on_one_database
def test_a_roster_of_500_is_previewed_then_invited_and_a_second_time_changes_nothing(site):
    text = "name,email,role,cap,country\n=1+1,first@example.org,reviewer,7,Kenya\nNobody\n"
    text += "".join(f"Reader {n},r{n}@example.org\n" for n in range(499))
    roster = preview(site, text)
    assert (len(roster["entries"]), roster["problems"][0]["line"], listed(site)["total"]) == (500, 3, 1)

    people = [entry["person"] for entry in roster["entries"]]
    sheet = site.lead.call("POST", f"{site.path}/invitations", {"people": people})["sheet"]
    first, *rest = csv.DictReader(io.StringIO(sheet.removeprefix("\ufeff")))
    assert (first["name"], len({row["link"] for row in rest})) == ("'=1+1", 499)
    assert first["link"].startswith("http://testserver/join#")

    assert set(preview(site, text)["known"].values()) == {"member"}
    again = site.lead.call("POST", f"{site.path}/invitations", {"people": [people[0] | {"role": "lead"}]})
    assert [(each["outcome"], each["path"]) for each in again["people"]] == [("member", None)]
    assert [(m.role, m.country) for m in site.all(Member) if m.cap == 7] == [("reviewer", "KE")]
    assert opens(site, first["link"])
    assert sum(entry.action == "role" for entry in site.all(AuditEntry)) == 500


@on_both_databases
def test_two_leads_who_invite_the_same_people_at_once_hold_no_link_that_opens_both_projects(site):
    emails = [f"r{n}@example.org" for n in range(5)]
    replies = at_once([partial(invite, site, *emails), partial(invite, site.other_project(), *emails[::-1])])
    for links in zip(replies[0], replies[1][::-1], strict=True):
        assert sorted(at_once([partial(opens, site, each["path"]) for each in links])) == [False, True]
    assert sum(link.opened_at is not None for link in site.all(ProjectLink)) == 5


@on_one_database
def test_where_mail_is_set_it_also_reaches_those_whose_link_a_lead_may_not_hold(site):
    elsewhere = site.other_project().member()
    mail = {"smtp_url": "smtp://127.0.0.1", "public_url": "http://reads.example.org"}
    site.app.state.installation = replace(
        site.installation, settings=site.installation.settings.model_copy(update=mail)
    )
    new, used = invite(site, "new@example.org", elsewhere.email)
    assert (new["mailed"], used["mailed"], used["path"]) == (True, True, None)

    renewed = site.lead.call("POST", f"{site.path}/invitations/again")
    assert f"http://reads.example.org{renewed['people'][0]['path']}" in renewed["sheet"]
    assert (opens(site, new["path"]), opens(site, renewed["people"][0]["path"])) == (False, True)
    assert sorted(each.user_id for each in site.all(Mail)) == sorted([new["user_id"]] * 2 + [elsewhere.id])


@on_one_database
def test_the_list_says_where_each_stands_and_searches_text_as_text(site):
    people = {
        stage: site.member() for stage in ("practised", "accepted", "withdrawn", "removed", "deactivated")
    }
    people["signed_in"] = site.member(joined=False)
    site.lead.call("POST", f"{site.path}/members", {"name": "Ödön 100%", "email": "o@example.org"})
    people["withdrawn"].call("POST", f"{site.path}/withdrawal")
    site.lead.call("PUT", f"{site.path}/members/{people['removed'].id}/removal")
    with site.db.write() as session:
        session.execute(update(Member).filter_by(user_id=people["accepted"].id).values(practised_at=None))
        session.get_one(User, people["deactivated"].id).deactivated_at = now()

    stages = {member["user_id"]: member["stage"] for member in listed(site)["members"]}
    assert [stages[person.id] for person in people.values()] == list(people)
    assert [listed(site, search=words)["total"] for words in ("ODON", "%", "_", "\0", "tester made")] == [
        1,
        1,
        0,
        0,
        7,
    ]
    assert [m["user_id"] for m in listed(site, offset=6, limit=5)["members"]] == list(stages)[6:]
    assert [m["has_link"] for m in listed(site, stage="invited")["members"]] == [True]
    make_past(site.db, ProjectLink.expires_at)
    assert [m["has_link"] for m in listed(site, stage="invited")["members"]] == [False]
    gone = (people[stage].email for stage in ("withdrawn", "removed"))
    assert [each["outcome"] for each in invite(site, *gone)] == ["withdrawn", "removed"]


@on_both_databases
def test_a_project_keeps_a_lead_even_when_two_step_down_at_once(site):
    def step_down(lead):
        return lead.http.put(
            f"/api/ui{site.path}/members/{lead.id}/role", json={"role": "reader"}
        ).status_code

    leads = [site.lead, site.member(Role.LEAD)]
    statuses = at_once([partial(step_down, lead) for lead in leads])
    assert sorted(statuses) == [204, 409]
    last = leads[statuses.index(409)]
    assert "only lead" in last.http.put(f"/api/ui{site.path}/members/{last.id}/removal").json()["detail"]
    assert last.http.post(f"/api/ui{site.path}/withdrawal").status_code == 409
    (entry,) = (entry for entry in site.all(AuditEntry) if entry.action == "role")
    assert "from lead to reader" in entry.summary


@on_one_database
def test_a_removed_reader_keeps_their_reads_loses_their_claim_and_can_be_added_again(site):
    reader, other = site.member(), site.member()
    kept = site.sealed_read(reader=reader)
    begun, _ = site.open_read(reader)
    assert other.next_task(site.project_id) is None

    site.lead.call("PUT", f"{site.path}/members/{reader.id}/removal")
    assert (reader.get("/projects"), reader.http.get(f"/api/ui/reads/{kept}").status_code) == ([], 403)
    assert [each["withdrawn_at"] for each in reader.get("/me/departures")] == [None]
    assert other.next_task(site.project_id)
    assert site.lead.replay(kept)

    site.lead.call("DELETE", f"{site.path}/members/{reader.id}/removal")
    reader.send_read(begun, Take())
    assert reader.get("/me/departures") == []
