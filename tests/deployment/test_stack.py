"""The services of docker-compose.yml, without Docker: Caddy, two API processes, a worker and Redis.

The last two tests stop a part of the stack.
"""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import psycopg
import pytest
from sqlalchemy import update

from readtrace.accounts.logins import issue_link
from readtrace.accounts.models import User
from readtrace.core.installation import connect
from readtrace.jobs.models import Job
from readtrace.jobs.queue import MAX_TRIES
from readtrace.reads.models import Read, StoredChunk
from readtrace.reads.sealing import storing_for
from tests.cases.importing import begin, start, upload
from tests.deployment.running import cookie_of, entries, get, half_sent, samples
from tests.support import compose
from tests.support.chunks import Take, silence
from tests.support.dicoms import write_dicom
from tests.support.proxy import resends_bodies, run_proxy
from tests.support.services import free_port
from tests.support.shared import CHECKOUT
from tests.support.site import Site
from tests.support.stack import Stack

CONTAINERS = ("127.0.0.2", "127.0.0.3")
READER, STRANGER = "127.0.0.7", "127.0.0.8"
MARK = "MADEUP"


def passes(service, places):
    check = [sys.executable if word == "python" else word for word in compose.health_check(service, places)]
    return subprocess.run(check, capture_output=True).returncode == 0


@pytest.fixture(scope="module")
def running(postgres, redis, app, tmp_path_factory):
    with ExitStack() as cleanup:
        stack = cleanup.enter_context(Stack("scaled", postgres=postgres, redis=redis))
        cleanup.callback(lambda: print(stack.log()))  # pytest shows it with a failure
        secrets, port, redis_port = stack.folder / "secrets", free_port(), free_port()
        places = {"/secrets": secrets, "/tmp/heartbeat": stack.folder / "heartbeat", "6379": redis_port}
        for name in ("readtrace", "postgres", "redis"):
            (secrets / name).mkdir(parents=True)
        first_start = places | {"/opt": CHECKOUT / "deploy"}
        script = [compose.moved(word, first_start) for word in compose.SERVICES["passwords"]["entrypoint"]]
        subprocess.run(script, check=True)
        broker = secrets / "readtrace" / "READTRACE_BROKER_URL"
        broker.write_text(broker.read_text().replace("@redis:6379", f"@127.0.0.1:{redis_port}"))
        unhealthy = [not passes(service, places) for service in ("redis", "worker")]

        command = [compose.moved(word, places) for word in compose.SERVICES["redis"]["command"]]
        command += ["--bind", "127.0.0.1", "--port", str(redis_port)]
        own_redis = cleanup.enter_context(subprocess.Popen(command, cwd=secrets, stdout=subprocess.DEVNULL))
        cleanup.callback(own_redis.kill)

        # The database's address stays in the environment, which comes before the file.
        del stack.env["READTRACE_BROKER_URL"]
        stack.env |= compose.environment(
            "api",
            secrets_dir=secrets / "readtrace",
            heartbeat_file=places["/tmp/heartbeat"],
            public_url=f"https://localhost:{port}",
            trusted_proxies="127.0.0.1",
        )
        stack.env["READTRACE_SPEECH_MODEL"] = "no such model"  # none of these processes needs one
        stack.run(*compose.command("migrate"))
        installation = connect(stack.settings().model_copy(update={"public_url": None}))
        cleanup.enter_context(closing(installation.db))
        app.state.installation = installation
        site = Site(installation, app)

        metrics_port = free_port()
        ports = {"port": stack.port, "metrics_port": metrics_port}
        apis = [stack.start_service("api", host=host, **ports) for host in CONTAINERS]
        stack.worker = stack.start_service("worker")
        for host in CONTAINERS:
            stack.wait_for(lambda host=host: get(f"http://{host}:{stack.port}/readyz"), host)
        where = {"port": port, "api_port": stack.port, "containers": list(CONTAINERS)}
        proxy = cleanup.enter_context(run_proxy(stack.folder / "proxy", **where))
        (lead := site.lead).http = cleanup.enter_context(proxy.client(READER))
        with site.db.write() as session:
            token = issue_link(session, session.get_one(User, site.lead.id)).partition("#")[2]
        signed_in = lead.http.post("/api/ui/login/link", json={"token": token})
        yield SimpleNamespace(**locals())


@contextmanager
def refusing(stack, table, unless):
    with psycopg.connect(stack.env["READTRACE_DATABASE_URL"], autocommit=True) as database:
        database.execute(f"ALTER TABLE {table} ADD CONSTRAINT broken CHECK ({unless}) NOT VALID")
        try:
            yield
        finally:
            database.execute(f"ALTER TABLE {table} DROP CONSTRAINT broken")


def job_of(site, kind, subject_id):
    return next(job for job in site.all(Job) if (job.kind, job.subject_id) == (kind, subject_id))


def test_the_health_checks_follow_their_services(running):
    stack, places = running.stack, running.places
    assert running.unhealthy == [True, True]
    assert passes("redis", places)
    assert not passes("redis", places | {"/secrets/redis": running.secrets / "postgres"})
    assert get(compose.health_check("proxy", {"8081": running.proxy.health_port})[-1]).status_code == 200

    stack.wait_for(lambda: passes("worker", places), "the worker's heartbeat")
    (stale := stack.folder / "stale").touch()
    os.utime(stale, (0, 0))
    assert not passes("worker", {"/tmp/heartbeat": stale})

    api = {"127.0.0.1:8000": f"{CONTAINERS[0]}:{stack.port}"}
    assert passes("api", api)
    with psycopg.connect(stack.env["READTRACE_DATABASE_URL"], autocommit=True) as database:
        database.execute("UPDATE alembic_version SET version_num = version_num || 'x'")
        is_ready = passes("api", api)
        database.execute("UPDATE alembic_version SET version_num = rtrim(version_num, 'x')")
    assert not is_ready


def test_a_read_goes_through_https_and_is_counted_by_the_process_that_took_it(running):
    lead, site, stack = running.lead, running.site, running.stack
    login = next(each for each in running.signed_in.headers.get_list("set-cookie") if "_login=" in each)
    assert {"secure", "httponly"} <= set(login.lower().split("; "))
    assert "max-age=31536000" in running.signed_in.headers["strict-transport-security"]
    plain = get(f"http://127.0.0.1:{running.proxy.http_port}/join", headers={"host": "localhost"})
    assert (plain.status_code, plain.headers["location"]) == (308, "https://localhost/join")

    read_id, _ = site.open_read()
    lead.send_read(read_id, Take(silence(30), codec="opus"))
    stack.wait_for(lambda: site.lead.stage(read_id) == "transcribing", "sealing")
    whole = lead.http.get(f"/api/ui/reads/{read_id}/audio").content
    part = lead.http.get(f"/api/ui/reads/{read_id}/audio", headers={"range": "bytes=10-109"})
    assert (part.status_code, part.content) == (206, whole[10:110])

    assert "readtrace_jobs" not in lead.http.get("/metrics").text
    each = [samples(get(f"http://{host}:{running.metrics_port}/metrics").text) for host in CONTAINERS]
    counts = [found["readtrace_acknowledgement_seconds_count"] for found in each]
    assert (sum(counts), min(counts) > 0) == (30, True)
    for found in each:
        assert found["readtrace_jobs speech waiting"] == 1
        assert (found["readtrace_workers default"], found["readtrace_workers speech"]) == (1, 0)


def test_a_clients_address_is_believed_from_the_proxy_alone(running):
    forged = {"x-forwarded-for": "203.0.113.9", "x-request-id": "forged"}
    with running.proxy.client(STRANGER) as http:
        through = http.get("/api/ui/projects", headers=forged)
        beside = http.get(f"http://{CONTAINERS[0]}:{running.stack.port}/api/ui/projects", headers=forged)
    for reply in (through, beside):
        (entry,) = entries(running.stack.log(), request=reply.headers["x-request-id"])
        assert (entry["status"], entry["client"]) == (401, STRANGER)
    assert entries(running.stack.log(), event="audited", action="sign_in", actor=running.site.lead.id)


def test_no_process_logs_what_users_wrote_or_imported_whatever_fails(running, tmp_path):
    site, stack, lead = running.site, running.stack, running.lead
    forging = f'{MARK}%0A{{"event":"{MARK}"}}'
    lead.http.get(f"/api/ui/projects/{forging}/cases?search={forging}", headers={"user-agent": MARK})
    lead.http.post("/api/ui/login/password", json={"email": f"{MARK}@example.org", "password": MARK})
    with socket.create_connection((CONTAINERS[0], stack.port)) as connection:
        connection.sendall(f"GET /{MARK} HTTP/1.1\r\n{MARK}\r\n\r\n".encode())
        assert b" 400 " in connection.recv(100)

    # PostgreSQL quotes the row that it refuses, in the API and in a job.
    read_id, _ = site.open_read()
    (take := Take()).note(0.5, "answer", text=MARK)
    assert lead.put_chunk(read_id, take.id, 0, take.chunks()[0]).status_code == 204
    assert lead.submit(read_id, {take.id: 1}, answers={MARK: MARK}).status_code == 422
    with site.db.write() as session:
        session.execute(update(Read).filter_by(id=read_id).values(shown={"made up": MARK}))
    path, header = begin(site), {"PatientName": MARK, "PatientID": MARK, "StudyDescription": MARK}
    dicom = write_dicom(tmp_path / "image", **header).read_bytes()
    upload(
        site, path, {f"{MARK}/1.dcm": dicom, f"{MARK}/cut.dcm": dicom[:600], f"{MARK}.csv": b"file\nMADEUP"}
    )
    with refusing(stack, "read", "state = 'open'"), refusing(stack, "import_line", "false"):
        failed = lead.submit(read_id, {take.id: 1})
        start(site, path)
        job, *_ = stack.wait_for(lambda: entries(stack.log(), level="error", kind="import"), "its failure")
    assert (failed.status_code, failed.headers["x-request-id"] in failed.json()["detail"]) == (500, True)
    asked = {"request": failed.headers["x-request-id"], "library": "uvicorn.error"}
    (request,) = stack.wait_for(lambda: entries(stack.log(), **asked), "the request's traceback")
    for entry, module in ((request, "reads/uploads.py"), (job, "imports/job.py")):
        assert "psycopg.errors.CheckViolation (23514)" in [cause["type"] for cause in entry["traceback"]]
        assert module in str(entry["traceback"])

    secrets = [(running.secrets / "redis" / "password").read_text().strip(), *lead.http.cookies.values()]
    for secret in (MARK, MARK.lower(), running.token, *secrets):
        assert secret not in stack.log() + running.proxy.log()
    for line in stack.log().splitlines():
        assert line.startswith("readtrace is at") or {"time", "level", "event"} <= json.loads(line).keys()


def test_a_stopped_worker_hands_back_the_jobs_that_outlast_it(running):
    site, stack = running.site, running.stack
    reader, other = site.member(), site.other_project()
    read_id, _ = site.open_read(reader)
    upload(other, path := begin(other), {"empty": b""})
    with storing_for(site.db, reader.id), site.db.exclusively(f"import-{other.project_id}"):
        reader.send_read(read_id, Take())
        start(other, path)
        held_up = (("seal", read_id), ("import", path.rpartition("/")[2]))
        stack.wait_for(lambda: all(job_of(site, *job).state == "running" for job in held_up), "the jobs")
        assert stack.stop_worker(signal.SIGTERM) == 0
    for job in (job_of(site, *job) for job in held_up):
        assert (job.state, job.tries_left, job.problem) == ("waiting", MAX_TRIES, None)


def test_an_api_process_goes_away_unnoticed(running):
    site, stack, lead, leaving = running.site, running.stack, running.lead, running.apis[1]
    (read_id, _), address = site.open_read(), (CONTAINERS[1], stack.port)
    with half_sent(address, cookie_of(lead), read_id, take := Take()) as finish:
        leaving.terminate()
        stack.wait_for(lambda: entries(stack.log(), event="the server is stopping"), "the notice")
        readiness = get(f"http://{CONTAINERS[1]}:{stack.port}/readyz")
        assert finish() == 204
    assert readiness is None or readiness.status_code == 503  # None on a machine too slow to ask in time
    assert take.id in [chunk.take_id for chunk in site.all(StoredChunk)]

    # Docker's DNS goes on naming a container until it has stopped.
    stack.wait_for(lambda: lead.get("/projects") and leaving.poll() is not None, "its end")
    assert leaving.returncode == 0
    statuses = {lead.put_chunk(read_id, take.id, 0, take.chunks()[0]).status_code for _ in range(8)}
    assert statuses - {204} <= (set() if resends_bodies() else {502})  # on which the page sends it again
    assert all(lead.get("/projects") for _ in range(8))

    running.apis[0].kill()
    assert lead.http.get(f"/api/ui/projects?{MARK}", headers={"referer": MARK}).status_code in (502, 503)
    assert (entries(running.proxy.log(), level="error") != [], MARK in running.proxy.log()) == (True, False)
