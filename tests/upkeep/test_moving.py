"""An installation that has been through everything goes to PostgreSQL and S3, and comes back."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sqlalchemy import inspect

import readtrace
import readtrace_worker
from readtrace.jobs import queue
from readtrace.jobs.models import Job, JobKind, JobState, Queue
from readtrace.projects.models import Role
from readtrace.reads.models import Read, ReadState
from readtrace.releases import building
from readtrace.releases.options import ReleaseOptions
from readtrace.upkeep.backing_up import back_up
from readtrace.upkeep.restoring import restore
from readtrace_worker.handlers import Handlers
from tests.members.test_withdrawing import fill_every_table
from tests.support.analysing import analysed
from tests.support.chunks import Take, silence
from tests.support.dicoms import packaged
from tests.support.held import TOP, Review, write_held
from tests.support.leases import lease_of
from tests.support.site import on_one_database
from tests.upkeep.keeping import (
    all_files,
    all_rows,
    fill_empty_tables,
    findings,
    folder_content,
    manifest_of,
    new_installation,
    read_with_gaze,
)

PASSWORD = "a made-up phrase that is long"
KINDS = {
    "frame": r"images/.*-0-0\.jhc",
    "masked frame": r"images/.*-1-0\.jhc",
    "exact values": r"images/.*\.exact",
    "audio": r"reads/.*/\w+-audio\.flac",
    "redacted audio": r"reads/.*-redacted-",
    "fixations": r"reads/.*-fixations",
    "release": r"releases/.*\.zip",
    "analysis": r"analysis/",
}


def test_whatever_stores_files_is_known_to_backups():
    """For a new kind of file: add it to upkeep/files.py, and make one in `enrich`."""
    packages = (Path(package.__file__).parent for package in (readtrace, readtrace_worker))
    storing = {
        path.relative_to(package).as_posix()
        for package in packages
        for path in package.rglob("*.py")
        if re.search(r"storage\.put", path.read_text())
    }
    assert storing == {
        *("cases/imports/batches.py", "cases/holds_job.py", "reads/sealing.py", "reads/fixations.py"),
        *("transcripts/redaction/redacting.py", "releases/building.py", "analysis/job.py"),
        *("cases/imports/incoming.py", "upkeep/restoring.py"),  # these two make nothing to be kept
    }


def enrich(site, reader):
    fill_every_table(site, reader)
    read_with_gaze(site)
    site.import_(packaged("OBXXXX1A_rle_2frame.dcm"))
    Review(site).release(TOP)
    site.import_(write_held(site.folder))
    Review(site).decide("discard").raise_for_status()
    site.lead.call("POST", f"{site.path}/releases", {})
    site.run_jobs()
    analysed(site)


def release(installation, project_id, folder):
    building.export(installation, project_id, folder, ReleaseOptions(audio=True, images=True))
    return folder_content(folder)


@on_one_database
def test_every_row_and_file_survives_a_move_to_postgres_and_s3_and_back(site, s3, request, tmp_path):
    old = site.installation
    enrich(site, site.member())
    expected = release(old, site.project_id, tmp_path / "release")
    made_up = fill_empty_tables(old)
    rows, files = all_rows(old), all_files(old)
    assert all(rows.values())
    assert [kind for kind, key in KINDS.items() if not any(re.match(key, each) for each in files)] == []

    back_up(old, tmp_path / "there")
    with old.db.read() as session:
        tables = set(inspect(session.connection()).get_table_names())
    assert set(manifest_of(tmp_path / "there")["tables"]) == tables - {"alembic_version"}
    with new_installation(request, tmp_path / "scaled", "postgres", **s3.new_bucket()) as scaled:
        restore(scaled, tmp_path / "there")
        assert all_rows(scaled) == rows
        assert all_files(scaled) == files
        back_up(scaled, tmp_path / "back")
        assert findings(scaled) == {}
        with scaled.db.write() as session:
            for table in reversed(made_up):
                session.execute(table.delete())
        assert release(scaled, site.project_id, tmp_path / "again") == expected
    with new_installation(request, tmp_path / "small") as small:
        restore(small, tmp_path / "back")
        assert (all_rows(small), all_files(small)) == (rows, files)


@on_one_database
def test_readers_go_on_during_a_backup_and_carry_on_in_a_running_installation(site, s3, request, tmp_path):
    old, reader = site.installation, site.member(Role.READER)
    reader.call("PUT", "/me/password", {"current": "", "new": PASSWORD})
    in_hand, _ = site.open_read(reader)
    reader.send_read(in_hand, Take())
    lost_lease = lease_of(site, JobKind.SEAL)
    half, _ = site.open_read(reader)
    take = Take(samples=silence(2))
    first, *rest = take.chunks()
    assert reader.put_chunk(half, take.id, 0, first).is_success
    steps, sealed, done = threading.Semaphore(0), [], threading.Event()

    def read_on():
        while not done.is_set():
            read_id, _ = site.open_read()
            site.lead.send_read(read_id, Take())
            while job_id := queue.next_due(old.db, Queue.DEFAULT):
                Handlers(old).run(job_id)
            sealed.append(read_id)
            steps.release()

    seen = {}

    def wait_for_a_read(step, _done):
        """Writers that were blocked by any step would never get here."""
        if step not in seen:
            seen[step] = list(sealed)
            while len(sealed) == len(seen[step]):
                assert steps.acquire(timeout=120)

    with ThreadPoolExecutor(1) as thread:
        reading = thread.submit(read_on)
        try:
            back_up(old, tmp_path / "backup", wait_for_a_read)
        finally:
            done.set()
        reading.result()

    with new_installation(request, tmp_path / "scaled", "postgres", **s3.new_bucket()) as new:
        site.app.state.installation, site.installation, site.db = new, new, new.db
        sign_in = {"email": reader.email, "password": PASSWORD}
        assert (
            site.visitor().http.post("/api/ui/login/password", json=sign_in).status_code == 401
        )  # which makes a secret
        restore(new, tmp_path / "backup")
        assert findings(new) == {}
        states = {read.id: read.state for read in site.all(Read)}
        assert states[sealed[0]] == ReadState.SEALED
        assert states.get(sealed[-1]) != ReadState.SEALED
        assert next(job.state for job in site.all(Job) if job.id == lost_lease.job_id) == JobState.WAITING

        for seq, body in enumerate(rest, 1):  # with the login from before
            assert reader.put_chunk(half, take.id, seq, body).is_success
        assert reader.submit(half, {take.id: 1 + len(rest)}).is_success
        site.run_jobs()
        durations = {read.id: read.duration_s for read in site.all(Read)}
        assert (durations[half], bool(durations[in_hand])) == (2, True)
        site.visitor().call("POST", "/login/password", sign_in)
        assert new.secret("source keys") == old.secret("source keys")
