"""Readiness, and stopping on one machine. tests/deployment/test_stack.py stops the scaled processes."""

import shutil
import threading
from contextlib import closing

import pytest
from sqlalchemy import text

from readtrace.api import health
from readtrace.core.installation import connect
from readtrace.core.settings import Settings
from readtrace.core.tables import new_id
from readtrace.jobs import queue
from readtrace.jobs.models import Job, JobKind
from readtrace.reads.models import StoredChunk
from readtrace.reads.sealing import storing_for
from readtrace_worker import stopping
from tests.deployment.running import cookie_of, get, half_sent
from tests.support.chunks import Take
from tests.support.services import PATIENCE_S, free_port, wait_for
from tests.support.site import on_one_database, site_of


@on_one_database
def test_readiness_says_what_is_wrong_while_liveness_holds(site, app, monkeypatch, tmp_path):
    monkeypatch.setattr(health, "CHECK_WITHIN_S", PATIENCE_S)
    http, settings = site.visitor().http, site.installation.settings

    def reason():
        assert http.get("/healthz").status_code == 200
        reply = http.get("/readyz")
        return None if reply.status_code == 200 else (reply.status_code, reply.json()["detail"][26:])

    assert reason() is None
    shutil.rmtree(settings.data_dir / "files")
    assert reason() == (503, "the storage cannot be used.")
    with site.db.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert reason() == (503, "the database's schema is that of another version.")
    app.state.installation = connect(
        Settings(data_dir=tmp_path, database_url=f"postgresql://127.0.0.1:{free_port()}")
    )
    with closing(app.state.installation.db):
        assert reason() == (503, "the database cannot be used.")
    monkeypatch.setattr(app.state.readiness, "stopping", True)
    assert reason() == (503, "it is shutting down.")


@on_one_database
def test_a_bucket_that_is_not_there_is_not_ready(site, app, s3, monkeypatch):
    monkeypatch.setattr(health, "CHECK_WITHIN_S", PATIENCE_S)
    given = s3.new_bucket() | {"data_dir": site.installation.settings.data_dir, "database_url": None}
    for url, status in ((given["s3_url"], 200), (f"http://127.0.0.1:{s3.port}/missing", 503)):
        app.state.installation = connect(Settings(**given | {"s3_url": url}))
        with closing(app.state.installation.db):
            assert site.visitor().http.get("/readyz").status_code == status


@on_one_database
def test_a_stopping_worker_lets_its_job_finish_and_takes_no_other(installation, monkeypatch):
    monkeypatch.setattr(stopping, "_stopping", False)
    monkeypatch.setattr(stopping, "FINISH_WITHIN_S", PATIENCE_S)
    db, winding = installation.db, threading.Thread(target=stopping.wind_down)
    with db.write() as session:
        for _ in range(2):
            queue.enqueue(session, JobKind.SEAL, new_id(), project_id=None)
    with stopping.taken(db, queue.next_due(db, "default"), lease_s=600) as lease:
        winding.start()
        wait_for(stopping.is_stopping, "the stop")
        with stopping.taken(db, queue.next_due(db, "default"), lease_s=600) as other:
            assert other is None
        with queue.finishing(db, lease):
            assert winding.is_alive()
    winding.join()


@on_one_database
def test_an_interrupted_job_goes_back_with_its_try(site):
    with site.db.write() as session:
        queue.enqueue(session, JobKind.SEAL, new_id(), project_id=None)
    with pytest.raises(KeyboardInterrupt), stopping.taken(site.db, site.all(Job)[0].id, lease_s=600):
        raise KeyboardInterrupt
    assert [(job.state, job.attempt, job.tries_left) for job in site.all(Job)] == [
        ("waiting", 1, queue.MAX_TRIES)
    ]


def sealing(site):
    return next(job for job in site.all(Job) if job.kind == "seal")


def test_a_stopped_server_acknowledges_the_chunk_in_flight_and_hands_back_its_long_job(make_stack, app):
    stack = make_stack("embedded")
    with site_of(stack, app) as site, storing_for(site.db, (reader := site.member()).id):
        reader.send_read(site.open_read(reader)[0], Take())
        read_id, _ = site.open_read()
        stack.start()
        stack.wait_for(lambda: sealing(site).state == "running", "sealing to begin")
        with half_sent(("127.0.0.1", stack.port), cookie_of(site.lead), read_id, take := Take()) as finish:
            stack.server.terminate()
            wait_for(lambda: get(f"{stack.url}/readyz") is None, "the port to close")
            assert finish() == 204
        assert stack.server.wait() == 0
        assert take.id in [chunk.take_id for chunk in site.all(StoredChunk)]
        assert (sealing(site).state, sealing(site).tries_left) == ("waiting", queue.MAX_TRIES)
