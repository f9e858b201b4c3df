"""Decoders that die, imports that are killed, and disks that fill."""

import errno
import json
import os
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
from sqlalchemy import func, select

from readtrace.cases.images import frame_key
from readtrace.cases.imports import batches, pipeline, pool
from readtrace.cases.imports.models import OpenBatch
from readtrace.cases.models import Image
from readtrace.core.errors import UnavailableError
from readtrace.core.storage_folder import FolderStorage
from readtrace.jobs.models import Job
from tests.cases.faulty import prepare_or_fail
from tests.cases.importing import begin, counts, png, start, stored_files, upload, write, zipped
from tests.support.chunks import Take
from tests.support.dicoms import noise
from tests.support.services import PATIENCE_S
from tests.support.site import make_past, on_one_database, site_of
from tests.support.stack import PROGRAM

FILES = 1000  # four batches


def assert_whole(site, count):
    """Each picture is there once, with its own pixels, and storage holds nothing else."""
    images, folder = site.all(Image), site.installation.settings.data_dir / "files"
    paths = [folder / frame_key(image.id, 0, 0) for image in images]
    assert (len(images), sorted(paths), site.all(OpenBatch)) == (
        count,
        stored_files(site, "files/images"),
        [],
    )
    for image, path in zip(images, paths, strict=True):
        if image.source_name.endswith(".png"):
            expected = noise(int(image.source_name.removesuffix(".png")), (12, 16), np.uint8)
            assert np.array_equal(imagecodecs.jpeg2k_decode(path.read_bytes()), expected)


@on_one_database
def test_a_file_that_crashes_hangs_or_starves_its_decoder_costs_only_itself(
    site, tmp_path, monkeypatch, capfd
):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.setattr(pipeline, "prepare", prepare_or_fail)
    monkeypatch.setattr(pool, "TIMEOUT_S", 6)
    monkeypatch.setattr(pool, "MAX_MEMORY_BYTES", 2 << 30)
    reasons = {
        "crashes": "crashed the decoder",
        "hangs": "did not end within 6 s",
        "is greedy": "more than 2,048 MiB of memory",
        "is killed": "crashed the decoder",
        "raises": "unexpected KeyError",
    }
    names = [*reasons, "a", "chatters", "hb", "z"]
    folder = write(tmp_path / "in", {name: png(seed) for seed, name in enumerate(names)})
    report = site.import_(folder, decoders=None)
    assert counts(report) == (4, 0, 5, 4)
    for refusal, (name, reason) in zip(report.refused, reasons.items(), strict=True):
        assert (Path(refusal.file).name, reason in refusal.reason) == (name, True), refusal
    assert "MADEUP" not in repr([report, capfd.readouterr()])


def test_a_decoder_that_cannot_start_stops_the_import_and_blames_no_file(monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "/nowhere")
    with closing(pool.Decoders()) as decoders, pytest.raises(UnavailableError, match="ended as it started"):
        decoders.call(abs, 1, size=1)


def test_a_full_disk_stops_the_import_with_whole_batches_and_no_loose_file(site, tmp_path, monkeypatch):
    folder = write(tmp_path / "in", {f"{seed}.png": png(seed) for seed in range(8)})
    put, room = FolderStorage.put_unsynced, iter(range(5))

    def put_until_full(*arguments):
        put(*arguments)
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(FolderStorage, "put_unsynced", put_until_full)
        patch.setattr(batches, "MAX_FILES", 4)
        patch.setattr(batches, "MAX_S", 600)
        with pytest.raises(OSError, match="No space"):
            site.import_(folder)
    assert_whole(site, 4)
    assert counts(site.import_(folder)) == (4, 4, 0, 8)


@on_one_database
def test_no_row_is_committed_before_its_frames_and_their_folders_are_on_disk(site, tmp_path, monkeypatch):
    synced = {}
    monkeypatch.setattr("os.fsync", lambda file: synced.update({os.fstat(file).st_ino: len(site.all(Image))}))
    monkeypatch.setattr(batches, "MAX_S", 600)
    site.import_(write(tmp_path / "in", {f"{seed}.png": png(seed) for seed in range(3)}))
    frames = stored_files(site)
    assert [synced.get(path.stat().st_ino) for path in (*frames, *frames[0].parents[:3])] == [0] * 6


def stop_mid_batch(site, process):
    """Freeze an import after some commits, at a moment when it has written files that no row has."""

    def count(table):
        with site.db.read() as session:
            return session.scalar(select(func.count()).select_from(table))

    def is_caught():
        assert process.poll() is None, "it ended first"
        if count(Image) < 10:  # on a slow machine, the first batch may end after one file
            return False
        os.killpg(process.pid, signal.SIGSTOP)
        if len(stored_files(site, "files/images")) > count(Image) + 1 and count(OpenBatch):
            return True
        os.killpg(process.pid, signal.SIGCONT)
        return False

    deadline = time.monotonic() + PATIENCE_S
    while not is_caught():
        assert time.monotonic() < deadline
        time.sleep(0.02)  # a batch takes a fraction of a second


def test_a_killed_command_is_resumed_by_running_it_again(make_stack, app, tmp_path):
    stack = make_stack("embedded")
    folder = write(tmp_path / "in", {f"{seed}.png": png(seed) for seed in range(FILES)})
    command = ["import", folder, "--project", "Chest", "--json"]
    with site_of(stack, app) as site:
        with subprocess.Popen([PROGRAM, *command], env=stack.env, start_new_session=True) as process:
            try:
                stop_mid_batch(site, process)
            finally:
                os.killpg(process.pid, signal.SIGKILL)
        kept = len(site.all(Image))
        report = json.loads(stack.run(*command).stdout)
        assert (report["imported"], report["skipped"], report["cases"]) == (FILES - kept, kept, FILES)
        assert_whole(site, FILES)


def test_under_celery_a_killed_import_resumes_and_one_that_waits_holds_up_no_sealing(make_stack, app):
    stack = make_stack("scaled")
    with site_of(stack, app) as site:
        path = begin(site)
        packed = zipped({"0 notes": "No image."} | {f"{seed}.png": png(seed) for seed in range(2, FILES)})
        upload(site, path, {"0.png": png(0), "1.png": png(1), "1b": b"No image.", "all.zip": packed})
        start(site, path)
        stack.start_worker("--queue", "default")
        stop_mid_batch(site, stack.worker)
        os.killpg(stack.worker.pid, signal.SIGKILL)
        stack.stop_worker()
        assert len(stored_files(site, "incoming")) == 1  # the zip alone is not done with
        make_past(site.db, Job.due_at)
        make_past(site.db, Job.sent_at)

        # The worker has two children, so two imports that wait would leave none for sealing.
        other = site.other_project()
        read_id, _ = other.open_read()
        upload(other, other_path := begin(other), {"0.png": png(0)})
        start(other, other_path)
        with (
            site.db.exclusively(f"import-{site.project_id}"),
            site.db.exclusively(f"import-{other.project_id}"),
        ):
            stack.start_worker("--queue", "default")
            stack.wait_for(lambda: any(job.attempt == 2 for job in site.all(Job)), "the second attempt")
            other.lead.send_read(read_id, Take())
            stack.wait_for(lambda: other.lead.stage(read_id) == "transcribing", "sealing")
            other.lead.call("POST", f"{other_path}/cancel")

        stack.wait_for(lambda: site.lead.get(path)["state"] == "done", "the import")
        detail = site.lead.get(path)
        expected = {"files": FILES + 2, "imported": FILES, "skipped": 0, "refused": 2, "cases": FILES}
        assert detail["tally"].items() >= expected.items()
        assert [refusal["file"] for refusal in detail["refused"]] == ["1b", "all.zip/0 notes"]
        stack.wait_for(lambda: not stored_files(site, "incoming"), "the originals to be erased")
        assert_whole(site, FILES + 1)
