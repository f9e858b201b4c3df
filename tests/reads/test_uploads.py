import sqlite3
from contextlib import contextmanager
from functools import partial

import pytest
from sqlalchemy import Engine, event
from sqlalchemy.exc import OperationalError

from readtrace.jobs.models import Job
from readtrace.protocols.documents import parse_protocol
from readtrace.protocols.versions import publish
from readtrace.reads.models import StoredChunk
from tests.support.chunks import Take, silence
from tests.support.people import rows
from tests.support.site import at_once, on_both_databases, on_one_database

NEW_FORM = """
{format: 1, name: short, title: Short, instructions: Speak.,
 form: [{id: impression, type: text, label: Impression, required: true}]}
"""


@contextmanager
def failing_commits():
    def fail(_connection):
        cause = sqlite3.OperationalError("database or disk is full")
        cause.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise OperationalError("COMMIT", None, cause)

    event.listen(Engine, "commit", fail)
    try:
        yield
    finally:
        event.remove(Engine, "commit", fail)


@on_both_databases
def test_chunks_may_come_in_any_order_and_any_number_of_times(site):
    (read_id, _), take = site.open_read(), Take(silence(3))
    bodies = take.chunks()
    sends = [partial(site.lead.put_chunk, read_id, take.id, seq, bodies[seq]) for seq in (2, 0, 1) * 3]
    assert {response.status_code for response in at_once(sends)} == {204}
    assert sorted((row.seq, row.body) for row in site.all(StoredChunk)) == list(enumerate(bodies))


def test_other_content_under_a_used_number_is_refused_before_and_after_sealing(site):
    (read_id, _), take = site.open_read(), Take()
    put, original, other = partial(site.lead.put_chunk, read_id, take.id, 0), take.chunks(), Take(index=5)
    site.lead.send_read(read_id, take)
    assert put(other.chunks()[0]).status_code == 409
    assert [row.body for row in site.all(StoredChunk)] == original

    site.run_jobs()
    assert (put(other.chunks()[0]).status_code, put(original[0]).status_code) == (409, 204)
    assert site.all(StoredChunk) == []


def test_nothing_is_acknowledged_when_the_commit_fails(site):
    (read_id, _), take = site.open_read(), Take()
    with failing_commits():
        assert site.lead.put_chunk(read_id, take.id, 0, take.chunks()[0]).status_code == 503
    assert site.all(StoredChunk) == []

    assert site.lead.put_chunk(read_id, take.id, 0, take.chunks()[0]).status_code == 204
    with failing_commits():
        assert site.lead.submit(read_id, {take.id: 1}).status_code == 503
    assert not site.lead.get(f"/reads/{read_id}/task")["submitted"]
    assert site.all(Job) == []


def test_a_submission_waits_for_every_chunk_that_it_counts(site):
    (read_id, _), take = site.open_read(), Take(silence(4))
    assert site.lead.submit(read_id, {}).status_code == 409
    for seq in (0, 2, 3):
        site.lead.put_chunk(read_id, take.id, seq, take.chunks()[seq])
    early = site.lead.submit(read_id, {take.id: 3})
    assert (early.status_code, "2 of the 3" in early.json()["detail"]) == (409, True)
    assert site.lead.get(f"/reads/{read_id}/task")["takes_received"] == 1

    site.lead.put_chunk(read_id, take.id, 1, take.chunks()[1])
    assert site.lead.submit(read_id, {take.id: 4}).status_code == 204


@on_both_databases
def test_a_submission_can_be_repeated_and_cannot_be_changed(site):
    (read_id, _), take = site.open_read(), Take()
    site.lead.put_chunk(read_id, take.id, 0, take.chunks()[0])
    submit = partial(site.lead.submit, read_id, {take.id: 1})
    assert {r.status_code for r in at_once([partial(submit, answers={"edema": "absent"})] * 6)} == {204}
    assert sorted(job.kind for job in site.all(Job)) == ["score", "seal"]
    assert submit(answers={"edema": "probably"}).status_code == 409
    assert site.lead.get(f"/reads/{read_id}/replay")["answers"] == {"edema": "absent"}


def test_a_second_devices_chunk_after_sealing_is_kept_and_changes_nothing(site):
    read_id, late = site.sealed_read(), Take(index=1)
    before = (site.export() / "manifest.json").read_text()
    assert site.lead.put_chunk(read_id, late.id, 0, late.chunks()[0]).status_code == 204
    site.run_jobs()
    assert [row.body for row in site.all(StoredChunk)] == late.chunks()
    assert (site.export() / "manifest.json").read_text() == before


@on_one_database
@pytest.mark.parametrize(
    ("submission", "named"),
    [
        ({"answers": {"oedema": "absent"}}, "oedema"),
        ({"answers": {"edema": "present"}}, "Edema"),
        ({"answers": {"image_quality": "absent"}}, "Image quality"),
        ({"answers": {"comment": "x" * 10_001}}, "comment"),
        ({"language": "english"}, "language"),
    ],
)
def test_a_faulty_submission_is_refused_by_name_and_the_recording_stays(site, submission, named):
    (read_id, _), take = site.open_read(), Take()
    site.lead.put_chunk(read_id, take.id, 0, take.chunks()[0])
    refused = site.lead.submit(read_id, {take.id: 1}, **submission)
    assert (refused.status_code, named in refused.json()["detail"]) == (422, True)
    assert site.lead.submit(read_id, {take.id: 1}).status_code == 204


def test_a_read_keeps_the_protocol_version_that_it_began_with(site):
    begun, _ = site.open_read()
    with site.db.write() as session:
        publish(session, site.project_id, parse_protocol(NEW_FORM, origin="new"))
    assert site.lead.next_task(site.project_id)["protocol"]["name"] == "chest-xray"
    site.lead.send_read(begun, Take(), answers={"edema": "absent"})

    (later, _), take = site.open_read(), Take()
    site.lead.put_chunk(later, take.id, 0, take.chunks()[0])
    assert site.lead.submit(later, {take.id: 1}).json() == {"detail": "Impression needs an answer."}
    site.lead.send_read(later, take, answers={"impression": "Normal."})
    site.run_jobs()
    versions = {read["read_id"]: read["protocol_version"] for read in rows(site.export(), "reads")}
    assert versions == {begun: 1, later: 2}
