"""A small project whose every figure can be counted by hand."""

import csv
import io
from datetime import UTC, datetime, timedelta
from itertools import count

from sqlalchemy import select, update

from benchmarks.filling import fill
from readtrace.accounts.audit_models import AuditEntry
from readtrace.accounts.models import User
from readtrace.assignments.models import Assignment, Skip, Slots
from readtrace.cases.holds import DISCARDED
from readtrace.cases.models import Image
from readtrace.cohort import overview
from readtrace.core.tables import new_id
from readtrace.jobs import queue
from readtrace.jobs.models import Job, JobKind
from readtrace.projects.models import Member
from readtrace.protocols.versions import current_version
from readtrace.quality.flag_models import Assessment, Flag
from readtrace.quality.score_models import Score
from readtrace.reads.models import Read
from tests.support.site import on_one_database

NOW = datetime(2027, 3, 10, 12, tzinfo=UTC)
READERS = [
    ("Émile", "FR", "resident"),
    ('=Bad(), "quoted"', "FR", "resident"),
    ("Careless", "IN", "attending"),
]


def furnish(db):
    """Reads are received at 22:00 UTC, and last 90 s."""
    filled = fill(db, cases=25, reads=0, readers=3)  # 24 planned, for 3 readers each, and 2 claims
    project_id, (good, silent, careless) = filled.project_id, filled.reader_ids
    rounds = count(2)
    with db.write() as session:
        version_id = current_version(session, project_id).id
        case_id, discarded = session.scalars(select(Slots.case_id).filter_by(free=3).limit(2))
        session.execute(update(Image).filter_by(case_id=discarded).values(hold=DISCARDED))
        for user_id, (name, country, level) in zip(filled.reader_ids, READERS, strict=True):
            session.execute(update(User).filter_by(id=user_id).values(name=name))
            session.execute(update(Member).filter_by(user_id=user_id).values(country=country, level=level))

        def add(reader_id, days_ago, state="submitted", purpose="regular", flags=(), correct=None):
            at, read_id, assignment_id = NOW + timedelta(days=-days_ago, hours=10), new_id(), new_id()
            whose = {"project_id": project_id, "reader_id": reader_id}
            claim = whose | {"case_id": case_id, "round": next(rounds), "position": 0}
            session.add(Assignment(id=assignment_id, **claim, state=state, purpose=purpose))
            session.flush()
            if state == "skipped":
                session.add(
                    Skip(
                        assignment_id=assignment_id,
                        project_id=project_id,
                        reason="other",
                        note="",
                        created_at=at,
                    )
                )
                return
            links = {"assignment_id": assignment_id, "case_id": case_id, "protocol_version_id": version_id}
            session.add(Read(id=read_id, **whose, **links, state="sealed", submitted_at=at, duration_s=90))
            session.flush()
            about = whose | {"read_id": read_id, "submitted_at": at}
            session.add(Assessment(**about, flagged=bool(flags), method=""))
            session.add_all(Flag(**about, kind=kind, detail="") for kind in flags)
            if correct is not None:
                session.add(Score(**about, purpose=purpose, asked=4, correct=correct))

        for days_ago in (1, 2, 3, 4):
            for _ in range(2):
                add(good, days_ago, purpose="gold", correct=4)
                add(good, days_ago)
                add(silent, days_ago, flags=["silent"])
                add(careless, days_ago, purpose="gold", correct=0)
        add(good, 1, "surplus", flags=["too_short", "clipped"])
        add(good, 2, "excluded")
        add(good, 3, purpose="qualification", correct=1)
        add(good, 4, "excluded", "gold")
        add(good, 1, "skipped")
        add(good, 4, "skipped")
    return f"/projects/{project_id}"


def test_the_overview_the_readers_and_the_sheet_give_the_known_figures(site, monkeypatch):
    path, admin = furnish(site.db), site.member(None, admin=True)
    monkeypatch.setattr(overview, "now", lambda: NOW)
    seen = admin.get(f"{path}/overview")
    assert seen["progress"] == {
        **{"cases": 25, "unassigned_cases": 1, "held_cases": 0},
        **{"submitted": 16, "open": 2, "free": 72 - 2 - 3},
    }
    assert [(day["day"][-2:], day["reads"]) for day in seen["pace"]["days"]] == [
        *[("06", 9), ("07", 9), ("08", 9), ("09", 9), ("10", 0)]
    ]
    assert seen["pace"]["forecast"]["expected"] == "2027-03-28"  # 69 left, at 4 a day
    in_india = admin.get(f"{path}/overview?utc_offset_minutes=330")["pace"]["days"]
    assert [day["day"][-2:] for day in in_india if day["reads"]] == ["07", "08", "09", "10"]
    assert [tuple(group.values()) for group in seen["groups"]] == [
        ("FR", "resident", 2),
        ("IN", "attending", 1),
    ]
    assert (seen["skips"], seen["own_terms"]) == ({"other": 2}, False)
    assert seen["pressing_skips"] == {"other": 2}
    quality = seen["quality"]
    assert (quality["flagged"], quality["assessed"], quality["flags"]["silent"]) == (9, 36, 8)
    assert {each["name"]: [tuple(c.values()) for c in each["concerns"]] for each in quality["standouts"]} == {
        READERS[1][0]: [("silent", 8, 1, 0), ("any", 8, 1, 1 / 28)],
        "Careless": [("gold", 8, 0, 1)],
    }

    def names(query):
        """By their first letters, a page for each."""
        pages = [admin.get(f"{path}/readers?limit=1&{query}")]
        while after := pages[-1]["next"]:
            pages.append(admin.get(f"{path}/readers?limit=1&{query}&after={after}"))
        return "".join(row["name"][0] for page in pages for row in page["items"])

    orders = ("", "sort=gold", "sort=flags&descending=true", "search=EMILE")
    assert [names(query) for query in orders] == ["=CÉL", "CÉ=L", "=ÉCL", "É"]
    (good,) = admin.get(f"{path}/readers?search=mile")["items"]
    volumes = {"counted": 8, "surplus": 1, "gold": 8, "qualification": 1, "excluded": 2, "skipped": 2}
    figures = {
        "mean_duration_s": 90,
        "last_read_at": "2027-03-09T22:00:00Z",
        "gold_correct": 32,
        "gold_asked": 32,
    }
    assert good == good | volumes | figures | {"flagged": 1, "flags": {"too_short": 1, "clipped": 1}}

    def sheet(query=""):
        content = admin.http.get(f"/api/ui{path}/contributions?{query}").raise_for_status().content
        assert content.startswith(b"\xef\xbb\xbf")
        return {row.pop("name"): row for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}

    whole = sheet()
    assert list(whole) == [f"'{READERS[1][0]}", "Émile", "Careless", "Lead"]
    minutes = {
        "counted_minutes": 12,
        "all_minutes": 30,
        "first_read": "2027-03-06",
        "last_read": "2027-03-09",
    }
    assert whole["Émile"] == whole["Émile"] | {
        name: str(value) for name, value in (volumes | minutes).items()
    }
    one_day = sheet("first_day=2027-03-10&last_day=2027-03-10&utc_offset_minutes=330")["Émile"]
    assert [int(one_day[name]) for name in volumes] == [2, 1, 2, 0, 0, 1]
    assert [entry.action for entry in site.all(AuditEntry) if "contribution" in entry.summary] == [
        "download"
    ] * 2

    with site.db.write() as session:
        session.execute(update(Member).filter_by(country="FR").values(excluded_at=NOW))
    after = admin.get(f"{path}/overview")
    assert (after["quality"]["standouts"], after["standings"]) == ([], {"excluded": 2, "active": 1})


@on_one_database
def test_a_lead_sees_why_jobs_failed_and_retries_one_or_all_of_their_own(site):
    other = site.other_project()
    kinds = [JobKind.SEAL, JobKind.SEAL, JobKind.MAIL, JobKind.RELEASE]
    for project, kind in [*((site, kind) for kind in kinds), (other, JobKind.SEAL)]:
        with site.db.write() as session:
            queue.enqueue(session, kind, new_id(), project_id=project.project_id)
        queue.fail(site.db, site.take(kind.queue), problem=f"No {kind}.", for_good=True)

    def retry(route, body=None):
        return site.lead.call("POST", f"{site.path}/jobs/{route}", body)["jobs"]

    first = site.lead.get(f"{site.path}/jobs?limit=3")
    failed = first["items"] + site.lead.get(f"{site.path}/jobs?after={first['next']}")["items"]
    assert [job["problem"] for job in failed] == [f"No {kind}." for kind in reversed(kinds)]
    assert site.lead.get(f"{site.path}/overview")["failed_jobs"] == 4
    assert other.lead.http.post(f"/api/ui{other.path}/jobs/{failed[0]['id']}/retry").status_code == 404
    assert [retry(f"{failed[0]['id']}/retry") for _ in range(2)] == [1, 0]
    assert retry("retry", {"kind": "mail"}) == 1
    counts = {tuple(row.values()) for row in site.lead.get(f"{site.path}/job-counts")}
    assert counts == {("seal", "failed", 2), ("mail", "waiting", 1), ("release", "waiting", 1)}
    assert retry("retry", {}) == 2
    assert site.take(JobKind.RELEASE.queue).job_id == failed[0]["id"]
    assert [job.project_id for job in site.all(Job) if job.state == "failed"] == [other.project_id]
    assert sum(entry.summary.startswith("Retried") for entry in site.all(AuditEntry)) == 3


@on_one_database
def test_a_skip_stops_needing_the_lead_after_a_week_unless_a_name_is_still_on_offer(site, monkeypatch):
    path, admin = furnish(site.db), site.member(None, admin=True)
    monkeypatch.setattr(overview, "now", lambda: NOW + timedelta(days=5))
    assert admin.get(f"{path}/overview")["pressing_skips"] == {"other": 1}
    with site.db.write() as session:
        session.execute(update(Skip).values(reason="identifying"))
    assert admin.get(f"{path}/overview")["pressing_skips"] == {"identifying": 2}
    with site.db.write() as session:
        skipped = select(Assignment.case_id).join(Skip)
        session.execute(update(Slots).where(Slots.case_id.in_(skipped)).values(free=0))
    assert admin.get(f"{path}/overview")["pressing_skips"] == {"identifying": 1}
