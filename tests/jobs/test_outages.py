"""An outage costs a job none of its tries, and a request gets 503."""

import errno
import os
import socket
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import create_engine, exc, text

from readtrace.core.database import Postgres
from readtrace.core.errors import OutageError
from readtrace.core.installation import Secret
from readtrace.core.outages import DATABASE_DOWN, DISK_FULL, OVERLOADED, outage_in
from readtrace.jobs import queue
from readtrace.jobs.models import Job, JobKind
from readtrace.reads.models import Read
from readtrace_worker import handlers, patience
from readtrace_worker.handlers import Handlers
from tests.support.chunks import Take
from tests.support.site import make_past, on_one_database

on_postgres = pytest.mark.parametrize("installation", ["postgres"], indirect=True)
NO_ROOM = OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture
def job(site):
    """The sealing of a submitted read."""
    site.lead.send_read(site.open_read()[0], Take())
    return next(job for job in site.all(Job) if job.kind == JobKind.SEAL)


def raising(error):
    def fail(*_args, **_options):
        raise error

    return fail


def raised_by(action):
    with pytest.raises(exc.SQLAlchemyError) as caught:
        action()
    return caught.value


def execute(db, statement):
    with db.write() as session:
        return session.execute(text(statement)).all()


def drop_connections(url):
    with closing(Postgres(url)) as other:
        own = "datname = current_database() AND pid != pg_backend_pid()"
        execute(other, f"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE {own}")


@on_one_database
def test_a_job_waits_out_any_number_of_outages_and_says_why(site, job, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(site.installation.storage, "put", raising(OutageError("The store is away.")))
        for _ in range(queue.MAX_TRIES + 1):
            with pytest.raises(OutageError):
                Handlers(site.installation).run(job.id)
            assert queue.take(site.db, job.id, lease_s=600) is None
            make_past(site.db, Job.due_at)
    summary = site.lead.get(f"/reads/{job.subject_id}")
    assert (summary["stage"], summary["problem"]) == ("sealing", "The store is away. This goes on by itself.")
    site.run_jobs()
    assert site.lead.stage(job.subject_id) == "transcribing"


@on_one_database
def test_a_last_try_is_given_back_once_the_database_can_be_written_even_if_the_job_was_given_up(
    site, job, monkeypatch
):
    for _ in range(queue.MAX_TRIES - 1):
        queue.take(site.db, job.id, lease_s=-1)
    hand_back = queue.hand_back

    def too_late(*args, **options):
        if site.lead.stage(job.subject_id) == "failed":
            return hand_back(*args, **options)
        make_past(site.db, Job.due_at)
        assert queue.take(site.db, job.id, lease_s=600) is None
        assert site.lead.stage(job.subject_id) == "failed"
        raise NO_ROOM

    monkeypatch.setattr(queue, "hand_back", too_late)
    monkeypatch.setattr(patience, "PAUSE_S", 0)
    with monkeypatch.context() as patch:
        patch.setattr(handlers, "seal", raising(NO_ROOM))
        with pytest.raises(OSError, match="No space"):
            Handlers(site.installation).run(job.id)
    make_past(site.db, Job.due_at)
    site.run_jobs()
    assert site.lead.stage(job.subject_id) == "transcribing"


@on_one_database
def test_a_lease_that_could_not_be_renewed_costs_no_try(site, job, monkeypatch):
    failed = threading.Event()

    def renew(*_args, **_options):
        failed.set()
        raise NO_ROOM

    def overtaken(installation, lease):
        failed.wait()
        make_past(site.db, Job.due_at)
        queue.take(site.db, job.id, lease_s=600)
        with queue.finishing(installation.db, lease):
            pass

    monkeypatch.setattr(queue, "renew", renew)
    monkeypatch.setattr(handlers, "seal", overtaken)
    settings = site.installation.settings.model_copy(update={"job_lease_s": 1})
    Handlers(replace(site.installation, settings=settings)).run(job.id)
    (after,) = (each for each in site.all(Job) if each.id == job.id)
    assert (after.state, after.attempt, after.tries_left) == ("running", 2, queue.MAX_TRIES - 1)


@on_one_database
def test_an_analysis_that_fills_the_disk_is_not_tried_for_ever(installation, monkeypatch):
    monkeypatch.setattr(handlers, "run_analysis", raising(NO_ROOM))
    with installation.db.write() as session:
        queue.enqueue(session, JobKind.ANALYSE, "a" * 32, project_id=None)
    for _ in range(queue.MAX_TRIES):
        make_past(installation.db, Job.due_at)
        Handlers(installation).run(queue.next_due(installation.db, JobKind.ANALYSE.queue))
    with installation.db.read() as session:
        assert session.query(Job.state, Job.problem).one() == ("failed", DISK_FULL)


@on_one_database
def test_the_files_of_a_seal_that_was_cut_short_are_erased(site, job, monkeypatch):
    storage, read_id = site.installation.storage, job.subject_id
    with monkeypatch.context() as patch:
        patch.setattr("readtrace.reads.sealing.finishing", raising(OutageError("Away.")))
        with pytest.raises(OutageError):
            Handlers(site.installation).run(job.id)
    late = Take(index=1)  # from a second device, so the next attempt's files differ
    site.lead.put_chunk(read_id, late.id, 0, late.chunks()[0]).raise_for_status()
    storage.put(f"reads/{read_id}/0123456789abcdef-audio.flac.0a1b2c3d.partial", b"killed while writing")
    storage.put(other := f"reads/{read_id}/0123456789abcdef-redacted-audio.flac", b"not sealing's")
    make_past(site.db, Job.due_at)
    site.run_jobs()
    recorded = {file["key"] for file in site.all(Read)[0].files.values()}
    assert {file.key for file in storage.listing(f"reads/{read_id}")} == {*recorded, other}


@on_one_database
def test_a_request_that_meets_an_outage_gets_503_and_a_bug_is_not_passed_off_as_one(site, monkeypatch):
    for error, said in ((NO_ROOM, DISK_FULL), (exc.TimeoutError(), OVERLOADED)):
        monkeypatch.setattr(site.db, "write", raising(error))
        response = site.lead.http.post(f"/api/ui{site.path}/next", json={"finished": []})
        assert (response.status_code, response.json()["detail"]) == (503, f"{said} Try again shortly.")
    monkeypatch.undo()
    assert outage_in(raised_by(lambda: execute(site.db, "SELECT * FROM nowhere"))) is None
    assert outage_in(NotADirectoryError(errno.ENOTDIR, "Not a directory")) is None


def test_a_full_sqlite_file_is_an_outage():
    with create_engine("sqlite://").connect() as connection:
        connection.execute(text("PRAGMA max_page_count = 1"))
        error = raised_by(lambda: connection.execute(text("CREATE TABLE more (room)")))
    assert (error.orig.sqlite_errorcode, outage_in(error)) == (sqlite3.SQLITE_FULL, DISK_FULL)


@on_postgres
def test_postgres_errors_are_outages_only_if_waiting_can_help(installation):
    def outage(name):
        statement = f"DO $$ BEGIN RAISE {name}; END $$"
        return outage_in(raised_by(lambda: execute(installation.db, statement)))

    assert all(map(outage, ["disk_full", "deadlock_detected", "too_many_connections", "cannot_connect_now"]))
    assert not any(map(outage, ["program_limit_exceeded", "unique_violation", "syntax_error"]))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        away = Postgres(f"postgresql://readtrace@127.0.0.1:{closed.getsockname()[1]}/readtrace")
        assert outage_in(raised_by(lambda: execute(away, "SELECT 1"))) == DATABASE_DOWN


@on_postgres
def test_nothing_is_committed_under_a_lock_that_went_with_its_connection(installation):
    db, errors = installation.db, []

    def work():
        with db.exclusively("import"):
            drop_connections(installation.settings.database_url)
            for _ in range(2):
                try:
                    with db.write() as session:
                        session.add(Secret(name="unguarded", value=b""))
                except (exc.DBAPIError, OutageError) as error:
                    errors.append(outage_in(error))

    with pytest.raises(OutageError):
        work()
    assert errors == [DATABASE_DOWN] * 2
    with db.exclusively("import"), db.read() as session:
        assert session.get(Secret, "unguarded") is None


@on_postgres
def test_both_ends_give_up_a_silent_connection_and_a_commit_waits_for_the_disk(installation):
    url = installation.settings.database_url
    with installation.db.write() as session:
        session.execute(text(f"ALTER DATABASE {url.rpartition('/')[2]} SET synchronous_commit = off"))
    with closing(Postgres(url)) as db, db.read() as session:
        names = ("synchronous_commit", "tcp_keepalives_idle", "tcp_user_timeout")
        assert [session.scalar(text(f"SHOW {name}")) for name in names] == ["on", "10", "30000"]
        descriptor = session.connection().connection.driver_connection.fileno()
        with socket.socket(fileno=os.dup(descriptor)) as own:
            assert own.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT) == 4
