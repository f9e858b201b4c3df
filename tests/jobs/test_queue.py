from dataclasses import replace
from functools import partial

import pytest
from sqlalchemy import delete

from readtrace.jobs import queue
from readtrace.jobs.models import Job, JobKind, Queue
from readtrace.reads.models import Read
from readtrace.reads.sealing import seal
from readtrace.transcripts.models import Transcript
from readtrace_worker import handlers
from readtrace_worker.handlers import Handlers
from tests.support.chunks import Take
from tests.support.services import wait_for
from tests.support.site import at_once, make_past, timed


@pytest.fixture
def job(site):
    """The sealing of a submitted read, as the only job."""
    site.lead.send_read(site.open_read()[0], Take())
    with site.db.write() as session:
        session.execute(delete(Job).where(Job.kind != JobKind.SEAL))
    return site.all(Job)[0]


def test_a_job_is_not_handed_out_before_its_row_is_committed(installation):
    with installation.db.write() as session:
        queue.enqueue(session, JobKind.SEAL, "a" * 32, project_id=None)
        session.flush()
        assert queue.next_due(installation.db, Queue.DEFAULT) is None
        if installation.settings.database_url:  # on SQLite it would wait for this transaction
            assert queue.mark_for_sending(installation.db, Queue.DEFAULT, limit=1) == []
    (job_id,) = queue.mark_for_sending(installation.db, Queue.DEFAULT, limit=1)
    assert queue.next_due(installation.db, Queue.DEFAULT) == job_id
    assert queue.take(installation.db, job_id, lease_s=600).attempt == 1


def test_of_workers_that_get_the_same_job_at_once_one_runs_it(site, job):
    leases = at_once([partial(queue.take, site.db, job.id, lease_s=600)] * 8)
    assert sum(lease is not None for lease in leases) == 1


def test_an_attempt_that_was_taken_over_can_store_renew_and_fail_nothing(site, job):
    stale = queue.take(site.db, job.id, lease_s=600)
    make_past(site.db, Job.due_at)
    current = queue.take(site.db, job.id, lease_s=600)
    with pytest.raises(queue.LeaseLostError):
        seal(site.installation, stale)
    queue.renew(site.db, stale, lease_s=-600)
    queue.fail(site.db, stale, problem="too late")
    assert [(read.state, read.files) for read in site.all(Read)] == [("submitted", {})]
    assert queue.take(site.db, job.id, lease_s=600) is None

    seal(site.installation, current)
    assert site.lead.stage(job.subject_id) == "transcribing"


def test_a_transcription_redelivered_while_it_runs_leaves_one_transcript_and_its_edit(site):
    read_id, heard = site.sealed_read(), timed(["No effusion."])
    slow = site.take()
    make_past(site.db, Job.due_at)
    site.transcribe_as(*heard)
    site.lead.correct(read_id, "Small effusion.").raise_for_status()
    site.retime()
    with pytest.raises(queue.LeaseLostError):
        site.transcribe_as(*heard, lease=slow)
    assert sorted((each.source, each.is_current) for each in site.all(Transcript)) == [
        ("machine", False),
        ("person", True),
    ]
    assert site.lead.replay(read_id)["transcript"]["segments"][0]["text"] == "Small effusion."


def test_delivering_a_finished_job_again_does_nothing(site, job):
    for _ in range(3):
        Handlers(site.installation).run(job.id)
        make_past(site.db, Job.due_at)
    jobs = sorted((each.kind, each.state, each.attempt) for each in site.all(Job))
    assert jobs == [("assess", "waiting", 0), ("seal", "done", 1), ("transcribe", "waiting", 0)]


def test_a_long_job_keeps_its_lease(site, job, monkeypatch):
    def slow_seal(installation, lease):
        first = site.all(Job)[0].due_at
        wait_for(lambda: site.all(Job)[0].due_at > first, "a renewal")
        seal(installation, lease)

    monkeypatch.setattr(handlers, "seal", slow_seal)
    settings = site.installation.settings.model_copy(update={"job_lease_s": 1})
    Handlers(replace(site.installation, settings=settings)).run(job.id)
    assert site.lead.stage(job.subject_id) == "transcribing"


def test_a_job_that_keeps_killing_its_worker_is_given_up_after_four_tries(site, job):
    tries = 0
    while tries < 10 and queue.take(site.db, job.id, lease_s=-1):
        tries += 1
    summary = site.lead.get(f"/reads/{job.subject_id}")
    assert (tries, summary["stage"], "memory" in summary["problem"]) == (4, "failed", True)


def test_a_failing_job_waits_between_tries_shows_its_failure_and_can_be_retried(site, job):
    in_the_way = site.installation.settings.data_dir / "files" / "reads"
    in_the_way.touch()
    stages = []
    for _ in range(5):
        Handlers(site.installation).run(job.id)
        assert queue.next_due(site.db, Queue.DEFAULT) is None
        stages.append(site.lead.stage(job.subject_id))
        make_past(site.db, Job.due_at)
    assert stages == ["sealing"] * 3 + ["failed"] * 2
    assert job.id in site.lead.get(f"/reads/{job.subject_id}")["problem"]

    in_the_way.unlink()
    site.lead.call("POST", f"/reads/{job.subject_id}/retry")
    site.run_jobs()
    assert site.lead.get(f"/reads/{job.subject_id}")["duration_s"] == 1


def test_a_job_goes_to_the_broker_once_and_again_if_it_is_still_not_begun(site, job):
    send = partial(queue.mark_for_sending, site.db, Queue.DEFAULT, limit=10)
    assert sorted(at_once([send] * 3)) == [[], [], [job.id]]
    make_past(site.db, Job.sent_at)
    assert send() == [job.id]
