import json
import re

import numpy as np
import pytest
from sqlalchemy import delete, insert, select, update

from readtrace.accounts.audit_models import AuditEntry
from readtrace.accounts.models import User
from readtrace.assignments.models import Assignment
from readtrace.cases.models import Case
from readtrace.core.tables import Base, new_id
from readtrace.projects.models import Member, Role
from readtrace.protocols.documents import ProtocolDocument
from readtrace.protocols.versions import publish
from readtrace.reads.models import Read
from readtrace.reviews.adjudication import trails
from readtrace.reviews.adjudication.queue import RulingFilter, page_of
from readtrace.reviews.ruling_models import Comparison, Ruling, RulingRead
from readtrace.transcripts.models import Segment, Translation
from tests.support.adjudicating import Compared
from tests.support.chunks import Take, silence
from tests.support.site import CHEST_XRAY, at_once, on_both_databases, on_one_database, timed

YES, NO = "probably", "absent"


def listed(site, person, query=""):
    return [item["number"] for item in person.get(f"{site.path}/adjudication?{query}")["items"]]


def refusal(response):
    return response.status_code, response.json()["detail"]


def republish(site, **changes):
    with site.db.write() as session:
        protocol = CHEST_XRAY.protocol.model_validate(CHEST_XRAY.protocol.model_dump() | changes)
        publish(session, site.project_id, ProtocolDocument(source=CHEST_XRAY.source, protocol=protocol))


def test_the_queue_puts_disputes_first_and_follows_rulings_late_reads_exclusions_and_withdrawals(site):
    one, two, reviewer = site.member(), site.member(Role.REVIEWER), site.member(Role.REVIEWER)
    agreed, disputed = Compared(site), Compared(site)
    agreed.read(one, {"edema": YES})
    assert listed(site, reviewer) == []
    assert refusal(reviewer.http.get(f"/api/ui{agreed.path}"))[0] == 409
    agreed.read(site.lead, {"edema": "possibly", "fracture": NO})
    disputed.read(one, {"edema": YES})
    dissent = disputed.read(two, {"edema": NO})

    queue = reviewer.get(f"{site.path}/adjudication?limit=1")
    assert [(item["number"], item["reads"], item["disputed"]) for item in queue["items"]] == [
        (2, 2, ["Edema"])
    ]
    assert queue["counts"] == {"waiting": 2, "ruled": 0, "reopened": 0}
    assert listed(site, reviewer, f"after={queue['next']}") == listed(site, reviewer, "number=1") == [1]
    # Not their own, whether they lead or review.
    assert (listed(site, two), listed(site, site.lead), listed(site, two, "number=2")) == ([1], [2], [])
    assert two.get(f"{site.path}/adjudication")["counts"]["waiting"] == 1

    assert disputed.rule(reviewer, undecidable=True).status_code == 204
    (ruled,) = reviewer.get(f"{site.path}/adjudication?state=ruled")["items"]
    assert (ruled["number"], ruled["undecidable"], listed(site, reviewer)) == (2, True, [1])
    late = disputed.read(site.lead, {"edema": YES})
    assert (listed(site, reviewer, "state=ruled"), listed(site, reviewer, "state=reopened")) == ([], [2])

    def row():
        items = reviewer.get(f"{site.path}/adjudication?number=2")["items"]
        return [(item["state"], item["reads"], item["disputed"]) for item in items]

    site.lead.call("PUT", f"/reads/{late}/exclusion", {"reason": "Spoilt."})
    assert row() == [("ruled", 2, ["Edema"])]
    site.lead.call("DELETE", f"/reads/{late}/exclusion")
    assert row() == [("reopened", 3, ["Edema"])]
    site.lead.call("PUT", f"{site.path}/members/{one.id}/exclusion", {"reason": "Careless."})
    assert (row(), listed(site, reviewer)) == ([("reopened", 2, ["Edema"])], [])
    site.lead.call("DELETE", f"{site.path}/members/{one.id}/exclusion")
    assert listed(site, reviewer) == [1]

    letter = next(link.letter for link in site.all(RulingRead) if link.read_id == dissent)
    two.call("POST", f"{site.path}/withdrawal")
    assert row() == [("reopened", 2, [])]
    site.run_jobs()
    assert dissent not in [read.id for read in site.all(Read)]
    seen = reviewer.get(disputed.path)
    # The others keep their letters, and the one that is gone is not given to the late read.
    assert (seen["letters"], seen["rulings"][0]["letters"]) == (sorted({*"ABC"} - {letter}), ["A", "B"])

    republish(site, review={"steps": ["verify"]})
    assert reviewer.get(f"{site.path}/adjudication")["enabled"] is False
    assert "review steps" in refusal(disputed.rule(reviewer, seen))[1]


def everything_else(site):
    """Every row that is not a ruling's or the log's, and every stored file."""
    apart = {"ruling", "ruling_read", "comparison", "audit_entry", "login"}
    with site.db.read() as session:
        tables = [table for name, table in Base.metadata.tables.items() if name not in apart]
        rows = {table.name: sorted(map(repr, session.execute(select(table)))) for table in tables}
    keys = [file["key"] for read in site.all(Read) for file in read.files.values()]
    assert keys
    return rows, {key: bytes(site.installation.storage.get(key)) for key in keys}


@on_both_databases
def test_a_ruling_is_only_ever_added_changes_no_read_and_replaces_nothing_unseen(site):
    case, first, second = Compared(site), site.member(Role.REVIEWER), site.member(Role.REVIEWER)
    reads = [case.read(site.member(), {"edema": each}) for each in (YES, NO)]
    seen = first.get(case.path)
    second.get(case.path)
    before = everything_else(site)

    ellipse = {"item": 1, "ellipse": [case.mark(1, 2, 30, 40, "ellipse")]}
    answers = {"edema": YES, "ellipses": [ellipse, {"item": 2}], "comment": "<b>é\n</b>"}
    replies = at_once([lambda who=who: case.rule(who, seen, answers=answers) for who in (first, second)])
    assert sorted(reply.status_code for reply in replies) == [204, 409]
    winner, loser = (first, second) if replies[0].is_success else (second, first)
    assert case.rule(winner, seen, answers=answers).status_code == 204  # its reply was lost
    assert "ruled on meanwhile" in refusal(case.rule(winner, seen, note="Another."))[1]
    assert case.rule(loser, answers={}, undecidable=True, note=" Too dark. ").status_code == 204

    assert everything_else(site) == before
    rulings = sorted(site.all(Ruling), key=lambda each: each.number)
    assert [(r.number, r.reviewer_id, r.answers, r.undecidable, r.note) for r in rulings] == [
        (1, winner.id, answers, False, "A note."),
        (2, loser.id, {}, True, "Too dark."),
    ]
    links = {(link.ruling_id, link.read_id) for link in site.all(RulingRead)}
    assert links == {(ruling.id, read_id) for ruling in rulings for read_id in reads}
    seen = loser.get(case.path)
    assert [(each["number"], each["is_mine"]) for each in seen["rulings"]] == [(2, True), (1, False)]

    outside = {"ellipses": [{"item": 1, "ellipse": [case.mark(1, 2, 300, 40, "ellipse")]}]}
    for wrong, cause in [
        ({"answers": {"edema": "perhaps"}}, "Edema"),
        ({"answers": outside}, "mark"),
        ({"answers": {}, "note": " "}, "empty"),
        ({"note": "a\0"}, "note"),
        ({"note": "a" * 10_001}, "note"),
    ]:
        status, detail = refusal(case.rule(first, seen, **wrong))
        assert (status, cause in detail) == (422, True), detail

    case.read(site.member())
    assert "reads of this case have changed" in refusal(case.rule(first, seen))[1]
    assert first.http.get(f"/api/ui{case.path}/trails?fingerprint={seen['fingerprint']}").status_code == 409
    seen = first.get(case.path)
    republish(site, form=[{"id": "why", "type": "spoken", "label": "Why"}])
    assert "protocol has changed" in refusal(case.rule(first, seen))[1]
    assert "answered aloud" in refusal(case.rule(first, answers={"why": True}))[1]
    assert len(site.all(Ruling)) == 2
    assert list(first.get(case.path)["earlier_protocols"]) == ["1"]


@on_one_database
def test_nobody_sees_a_case_that_they_have_read_or_hold_and_nobody_is_handed_one_that_they_have_seen(site):
    admin, holder, reviewer, fresh = (
        site.member(Role.LEAD, admin=True),
        *(site.member(Role.REVIEWER) for _ in "123"),
    )
    case = Compared(site)
    case.read(admin)
    case.read(site.lead)
    seen = reviewer.get(case.path)
    held = case.hand_to(holder)

    def statuses(person):
        replies = [person.http.get(f"/api/ui{case.path}{rest}") for rest in ("", "/trails", "/reasoning/A")]
        return {reply.status_code for reply in (*replies, case.rule(person, seen))}, listed(site, person)

    assert [statuses(person) for person in (admin, site.lead, holder)] == [({403}, [])] * 3
    holder.put_chunk(held, "e" * 32, 0, Take().chunks()[0])
    with site.db.write() as session:
        session.execute(update(Assignment).filter_by(reader_id=holder.id).values(state="expired"))
    assert statuses(holder) == ({403}, [])  # what they recorded may still be submitted
    assert statuses(site.member(Role.REVIEWER, joined=False))[0] == {403}

    site.add_cases(0, readers=6)
    assert [bool(each.next_task(site.project_id)) for each in (reviewer, fresh)] == [False, True]
    outsider = site.member(None, admin=True)
    assert case.rule(outsider).status_code == 204
    assert outsider.id in [member.user_id for member in site.all(Member)]
    viewers = {
        each.actor_id for each in site.all(AuditEntry) if each.summary.startswith("Compared the reads")
    }
    assert viewers == {reviewer.id, outsider.id}


def rests_and_drags(case):
    first, second = Take(silence(6)), Take(silence(3), index=1, started_ms=60_000)
    first.show(0, case.image_id)
    for moment in [(0, 10, 10), (3, 30, 10), (3.5, 700, 500), (5, 30, 40)]:
        first.point(*moment)
    first.point(4, 50, 20, buttons=1)
    second.show(2, case.image_id)
    second.point(2, 60, 5)
    return [first, second]


def wanders(case):
    take, random = Take(silence(2)), np.random.default_rng(1)
    take.show(0, case.image_id)
    for tick, (x, y) in enumerate(random.random((1500, 2)) * (64, 48)):
        take.point(tick / 1000, x, y)
    return [take]


@on_one_database
def test_trails_heat_and_english_come_under_letters_and_nothing_says_whose_they_are(site, monkeypatch):
    case, reviewer = Compared(site), site.member(Role.REVIEWER)
    spanish = timed(["Hay derrame.", "Sin traducir.", "Nada más."])
    read_ids = [
        case.read(site.member(), {"comment": "0"}, rests_and_drags, said=timed(["Ask Okafor today."])),
        case.read(site.member(languages=["es"]), {"comment": "1"}, wanders, said=spanish, language="es"),
        *(case.read(site.member(), {"comment": str(n)}) for n in (2, 3)),
    ]
    segments = {segment.text: segment.id for segment in site.all(Segment)}
    for source, text in {"Hay derrame.": "There is an effusion.", "Nada más.": "Out of date."}.items():
        path = f"/reads/{read_ids[1]}/segments/{segments[source]}/translation"
        site.lead.call("PUT", path, {"text": text, "replaces_id": None})
    with site.db.write() as session:
        session.execute(update(Translation).filter_by(text="Out of date.").values(stale=True))
    name = {"segment_id": segments["Ask Okafor today."], "first_word": 1, "last_word": 1}
    before = reviewer.get(case.path)
    site.lead.call("POST", f"/reads/{read_ids[0]}/redactions", name)
    assert case.rule(reviewer, before, note="Okafor was asked.").status_code == 409
    assert (before["redacted"], bool(reviewer.get(case.path)["redacted"])) == (None, True)

    def letters():
        seen = reviewer.get(case.path)
        (row,) = (field for field in seen["fields"] if field["field"] == "comment")
        return seen, dict(sorted(zip((cell["value"] for cell in row["cells"]), seen["letters"], strict=True)))

    _, letter = letters()
    monkeypatch.setattr(trails, "POINTS_A_CASE", 800)
    pointed = reviewer.get(f"{case.path}/trails")
    said = {n: reviewer.get(f"{case.path}/reasoning/{each}") for n, each in letter.items()}

    (frame,), of = pointed["frames"], {reader["letter"]: reader for reader in pointed["readers"]}
    assert (frame["image_id"], frame["frame"]) == (case.image_id, 0)
    heat = np.reshape(of[letter["0"]]["heat"], (-1, 4))[:, 1:] * (frame["unit_px"], frame["unit_px"], 0.001)
    # Neither the time off the image, nor the drag, nor what follows the end of a take.
    expected = [[10, 10, 3], [30, 10, 0.5], [30, 40, 1], [60, 5, 1]]
    assert np.array(sorted(heat.round(1).tolist())) == pytest.approx(np.array(expected))
    (stroke,) = of[letter["0"]]["strokes"]
    assert np.multiply(stroke[1:], frame["unit_px"]) == pytest.approx([10, 10, 30, 10], abs=0.02)
    busy = of[letter["1"]]
    assert (len(busy["strokes"][0]), 150 < len(busy["heat"]) / 4 <= 200) == (1 + 2 * 200, True)
    assert of[letter["2"]] == {"letter": letter["2"], "strokes": [], "heat": []}

    def sentences(n):
        return [each["text"] for part in said[n]["parts"] for each in part["sentences"]], said[n]["is_whole"]

    assert re.fullmatch(r"Ask \S+ today\.", *sentences("0")[0])
    assert said["0"]["parts"][0]["sentences"][0]["place"] == {
        "image_id": case.image_id,
        "frame": 0,
        "x": 10,
        "y": 10,
    }
    assert (sentences("1"), sentences("2")) == ((["There is an effusion."], False), ([], False))

    case.rule(site.lead).raise_for_status()
    replies = json.dumps([letters()[0], pointed, said, reviewer.get(f"{site.path}/adjudication?number=1")])
    secrets = [*read_ids, "Okafor", "derrame", '"es"']
    secrets += [each for user in site.all(User) for each in (user.id, user.name, user.email)]
    secrets += [member.pseudonym for member in site.all(Member)]
    assert [secret for secret in secrets if secret in replies] == []
    assert not re.search(r"\d\d:\d\d", replies)
    assert letters()[1] == letter

    # Before a ruling fixes them, the letters follow the project's secret, and not the order of submission.
    with site.db.write() as session:
        for table in (RulingRead, Ruling):
            session.execute(delete(table))
    orders = set()
    for secret in "abcdef":
        with site.db.write() as session:
            session.execute(update(Base.metadata.tables["plan"]).values(secret=secret))
        orders.add(letters()[1]["0"] + letters()[1]["1"])
        if len(orders) > 1:
            break
    assert len(orders) > 1


@on_one_database
def test_a_page_of_the_queue_costs_the_same_however_long_the_queue_is(site):
    Compared(site)
    (case,) = site.all(Case)

    def steps_with(numbers):
        ticks = []
        rows = [{"id": new_id(), "number": n, "source_key": str(n)} for n in numbers]
        same = {"project_id": site.project_id}
        with site.db.write() as session:
            session.execute(
                insert(Case), [row | same | {"study_id": case.study_id, "source_name": ""} for row in rows]
            )
            queued = [{"case_id": row["id"], "position": row["number"], "state": "waiting"} for row in rows]
            session.execute(insert(Comparison), [row | same for row in queued])
            connection = session.connection().connection.driver_connection
            connection.set_progress_handler(lambda: ticks.append(1), 10)
            for wanted in (
                RulingFilter(),
                RulingFilter(after=numbers[-30]),
                RulingFilter(number=numbers[-1]),
            ):
                assert session.execute(page_of(site.project_id, site.lead.id, wanted)).all()
            connection.set_progress_handler(None, 0)
        return len(ticks)

    assert steps_with(range(2, 50)) > 0.9 * steps_with(range(50, 2000))
