import json
import os
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import text, update

from readtrace.cases.imports.models import OpenBatch
from readtrace.cli.main import main
from readtrace.core.tables import now
from readtrace.jobs.models import Job, JobKind, JobState
from readtrace.jobs.workers import WorkerModel, record_worker
from readtrace.upkeep import file_checks
from readtrace.upkeep.checking import check
from readtrace.upkeep.work_checks import check_jobs
from tests.support.analysing import analysed
from tests.support.chunks import Take
from tests.support.held import TOP, Review, write_held
from tests.support.site import on_one_database
from tests.upkeep.keeping import all_files, all_rows, findings, read_with_gaze


def named(finding):
    return {item.partition(" ")[0] for item in finding.items}


@on_one_database
def test_every_file_that_is_missing_damaged_or_stray_is_named(site):
    here, storage = site.installation, site.installation.storage
    read_id = read_with_gaze(site)
    analysed(site)
    rows, files = all_rows(here), all_files(here)
    report = check(here)
    assert (report.faults, report.files_checked) == ([], len(files))
    assert (all_rows(here), all_files(here)) == (rows, files)

    for key in files:
        content = storage.get(key)
        storage.put_unsynced(key, content[:-1] + bytes([content[-1] ^ 1]))
    assert named(findings(here)["files.damaged"]) == set(files)

    storage.erase(files)
    killed = [f"reads/{each}/{'0' * 16}-audio.flac" for each in (read_id, "f" * 32)]
    for key in (*killed, "notes.txt", f"reads/{'e' * 32}/{'0' * 16}-just-now", f"images/{'a' * 12}/open"):
        storage.put_unsynced(key, b"")
    for key in killed:
        os.utime(storage.folder / key, (0, 0))
    with site.db.write() as session:
        session.add(OpenBatch(id="a" * 12, project_id=site.project_id))
    found = findings(here)
    assert named(found["files.missing"]) == {
        key for key in files if not key.endswith("-fixations.parquet")
    } | {key for key in files if key.startswith("analysis/")}
    assert named(found["files.orphaned"]) == {*killed, "notes.txt"}
    assert [each.level for each in found.values()] == ["fault", "warning"]


@on_one_database
def test_a_file_that_is_replaced_while_it_is_checked_is_no_fault(site, monkeypatch):
    site.import_(write_held(site.folder))

    def mask_after_listing(reading, listing=file_checks.named_files):
        listed = list(listing(reading))
        Review(site).release(TOP)
        return listed

    monkeypatch.setattr(file_checks, "named_files", mask_after_listing)
    assert findings(site.installation) == {}


@pytest.mark.parametrize("installation", ["postgres"], indirect=True)
def test_work_that_has_failed_or_will_never_be_done_is_found(site):
    read_id, _ = site.open_read()
    site.lead.send_read(read_id, Take())
    long_ago = now() - timedelta(hours=2)

    def after(change):
        with site.db.write() as session:
            session.execute(change)
            return {each.code: (each.level, each.items) for each in check_jobs(session)}

    job, seal = update(Job).filter_by(kind=JobKind.SEAL).values(due_at=long_ago), [f"seal {read_id}"]
    assert after(job) == {"jobs.overdue": ("warning", seal)}
    assert after(job.values(state=JobState.RUNNING)) == {"jobs.stuck": ("fault", seal)}
    assert after(job.values(state=JobState.FAILED)) == {"jobs.vital_failed": ("fault", seal)}
    assert after(job.values(kind=JobKind.MAIL)) == {
        "jobs.failed": ("warning", [f"mail {read_id}"]),
        "jobs.missing": ("fault", [f"read {read_id} is not sealed"]),
    }

    site.member(admin=True)
    lacking = WorkerModel(
        kind="whisper", name="small", languages=[], size_bytes=0, installed=False, in_use=True
    )
    with site.db.write() as session:
        record_worker(session, host="one", queues=["speech"], models=[lacking], problem="No GPU.")
    found = {each.code: each.items for each in check(site.installation).findings}
    assert ("jobs.missing" in found, "accounts.no_admin" in found) == (True, False)
    workers = [found[f"workers.{what}"] for what in ("none", "models", "problem")]
    assert workers == [["default"], ["one: small"], ["one: No GPU."]]
    after(text("ALTER TABLE take DROP codec"))
    assert findings(site.installation)["database.incomplete"].items == ["take.codec"]


@on_one_database
def test_damage_to_the_database_is_found(site):
    site.add_cases(1)
    path = site.installation.settings.data_dir / "readtrace.db"
    site.db.close()
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("DELETE FROM patient")
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'account'").fetchone()
    content = bytearray(path.read_bytes())
    content[content.index(b"tester-", (page - 1) * 4096)] ^= 1
    path.write_bytes(content)
    found = findings(site.installation)
    assert "account" in found["database.damaged"].items[0]
    assert found["database.references"].items == ["study.patient_id (rows: 1)"]

    site.db.close()
    path.write_bytes(b"No database. " * 1000)
    assert list(findings(site.installation)) == ["database.unreadable"]


@pytest.fixture
def readtrace(monkeypatch, capsys, tmp_path):
    for name in [name for name in os.environ if name.startswith("READTRACE_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)

    def run(command, **settings):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:  # noqa: PT012
            for name, value in ({"data_dir": "data", "model_dir": "models"} | settings).items():
                patch.setenv(f"READTRACE_{name.upper()}", value)
            patch.setattr(sys, "argv", ["readtrace", *command.split()])
            main()
        return stopped.value.code, "".join(capsys.readouterr())

    return run


def checked(readtrace, **settings):
    status, said = readtrace("check --json", **settings)
    report = json.loads(said)
    assert status == (not report["ok"])
    assert all(each["advice"] for each in report["findings"])
    return {
        level: {each["code"] for each in report["findings"] if each["level"] == level}
        for level in ("fault", "warning")
    }


@on_one_database
def test_the_commands_fail_on_faults_alone(site, readtrace, migrated_sqlite, monkeypatch, tmp_path):
    found = checked(readtrace, data_dir="new")
    assert (found["fault"], (tmp_path / "new").exists()) == (set(), False)
    assert {"database.none", "models.missing"} <= found["warning"]

    site.add_cases(1)
    assert readtrace("backup nightly")[0] == 0
    shutil.copytree(migrated_sqlite, tmp_path / "new").chmod(0o755)
    status, said = readtrace("restore nightly", data_dir="new")
    assert (status, "Projects: 1. Images: 1. Reads, finished or not: 0. Files: 1 " in said) == (0, True)
    status, said = readtrace("check", data_dir="new", databse_url="x")
    assert status == 0
    for words in (
        "did you mean READTRACE_DATABASE_URL?",
        "can look into new",
        "no admin",
        "Files checked: 1.",
    ):
        assert words in said

    site.installation.storage.erase(all_files(site.installation))
    assert readtrace("backup other")[0] == 1
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1 << 20))
    faults = checked(readtrace, public_url="http://reads.example.org", aligners="=")["fault"]
    assert faults == {"files.missing", "settings.no_https", "folder.full", "models.setting"}
    (tmp_path / "new" / "readtrace.db").unlink()
    assert "database.none" in checked(readtrace, data_dir="new")["fault"]
    assert checked(readtrace, job_lease_s="soon")["fault"] == {"settings.invalid"}


def test_servers_that_refuse_are_each_named_without_their_passwords(readtrace, postgres, redis, s3):
    wrong = "not-the-password"
    settings = s3.new_bucket() | {"s3_secret_key": wrong}
    for name, server in (("database_url", postgres), ("broker_url", redis)):
        settings[name] = re.sub(r":\w+@", f":{wrong}@", server.new_database())
    status, said = readtrace("check --json", **settings)
    faults = {each["code"] for each in json.loads(said)["findings"] if each["level"] == "fault"}
    assert (status, faults) == (1, {"database.unreadable", "storage.unreachable", "broker.unreachable"})
    assert wrong not in said
