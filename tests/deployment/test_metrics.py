import re
from datetime import timedelta

from prometheus_client import generate_latest
from sqlalchemy import event, text, update

from readtrace.api.metrics import metrics_registry
from readtrace.core.database import Sqlite
from readtrace.core.tables import new_id, now
from readtrace.jobs import queue
from readtrace.jobs.figures import count_transcription, queue_figures
from readtrace.jobs.models import Job, JobKind
from readtrace.jobs.worker_models import WorkerReport
from readtrace.jobs.workers import record_worker
from tests.deployment.running import samples
from tests.support.chunks import Take, silence
from tests.support.shared import CHECKOUT
from tests.support.site import make_past, on_both_databases, on_one_database


def scraped(db):
    return samples(generate_latest(metrics_registry(db)).decode())


def add_job(db, kind, *, age_s=0, **place):
    with db.write() as session:
        queue.enqueue(session, kind, subject_id := new_id(), project_id=None, **place)
        older = update(Job).filter_by(subject_id=subject_id).values(due_at=now() - timedelta(seconds=age_s))
        return session.scalar(older.returning(Job.id))


@on_both_databases
def test_jobs_are_counted_by_queue_and_only_a_wait_that_matters_has_an_age(installation):
    db = installation.db
    add_job(db, JobKind.TRANSCRIBE, age_s=7200)
    add_job(db, JobKind.RETIME, age_s=5)
    add_job(db, JobKind.TRANSCRIBE, age_s=90_000, backlog=True)
    for language in ("de", 'made "up"\n'):
        add_job(db, JobKind.TRANSLATE, queue=f"translate.{language}")
    _, failed, done = (queue.take(db, add_job(db, JobKind.SEAL, age_s=900), lease_s=9000) for _ in range(3))
    queue.fail(db, failed, problem="", for_good=True)
    with queue.finishing(db, done) as session:
        count_transcription(session, audio_s=60, work_s=30)
        count_transcription(session, audio_s=40, work_s=10)
        for host, queues in (("gone", ["speech"]), ("a", ["default"]), ("b", ["default", "speech"])):
            record_worker(session, host=host, queues=queues, models=[], problem=None)
    make_past(db, WorkerReport.reported_at, WorkerReport.host == "gone")

    found = {name.removeprefix("readtrace_"): value for name, value in scraped(db).items()}
    assert {name: count for name, count in found.items() if name.startswith("jobs ") and count} == {
        "jobs default running": 1,
        "jobs default failed": 1,
        "jobs speech waiting": 2,
        "jobs speech backlog": 1,
        "jobs translate waiting": 2,
    }
    assert 7200 <= found["oldest_job_age_seconds speech"] < 9000
    assert found["oldest_job_age_seconds default"] == found["oldest_job_age_seconds import"] == 0
    assert (found["workers default"], found["workers speech"]) == (2, 1)
    speech = ("transcribed_audio_seconds_total", "transcription_seconds_total", "real_time_factor")
    assert [found[name] for name in speech] == [100, 40, 0.25]


@on_one_database
def test_only_a_committed_chunk_is_an_acknowledgement_and_it_waits_until_it_is_sealed(site):
    (read_id, _), take = site.open_read(), Take(silence(3))
    before = scraped(site.db)
    assert site.visitor().put_chunk(read_id, take.id, 0, b"{}").status_code == 401
    site.lead.send_read(read_id, take)
    after = scraped(site.db)
    grown = ("acknowledgement_seconds_count", "failed_requests_total 401", "waiting_chunks")
    assert [after[f"readtrace_{name}"] - before.get(f"readtrace_{name}", 0) for name in grown] == [3, 1, 3]
    site.run_jobs()
    assert scraped(site.db)["readtrace_waiting_chunks"] == 0


@on_one_database
def test_a_scrape_visits_no_job_that_is_done(installation):
    with installation.db.read() as session:
        asked = []
        event.listen(session.connection(), "before_cursor_execute", lambda *call: asked.append(call[2]))
        queue_figures(session)
        (step,) = session.execute(text(f"EXPLAIN QUERY PLAN {asked[-1]}")).all()
    assert "INDEX ix_job_queue_state_backlog_due_at" in step.detail


def test_without_its_database_a_process_still_gives_its_own_metrics(tmp_path):
    found = scraped(Sqlite(tmp_path / "gone" / "readtrace.db"))
    assert (found["readtrace_database_up"], "readtrace_acknowledgement_seconds_count" in found) == (0, True)


@on_one_database
def test_the_monitoring_page_lists_every_metric_and_its_alerts_name_no_other(installation):
    with installation.db.write() as session:
        count_transcription(session, audio_s=1, work_s=1)
    offered = {family.name for family in metrics_registry(installation.db).collect()}
    page = (CHECKOUT / "docs" / "monitoring.md").read_text()
    for pattern in (r"^\| `(readtrace_\w+)", r"[(`](readtrace_\w+)(?!\w|`:)"):
        named = re.findall(pattern, page, re.MULTILINE)
        assert {re.sub("_(total|bucket)$", "", name) for name in named} == offered
