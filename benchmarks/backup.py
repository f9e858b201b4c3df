"""Backing up, restoring and checking at two sizes, against a plain copy of the data folder with checksums.

uv run python -m benchmarks.backup [READS ...] [--keep FOLDER]
"""

import argparse
import hashlib
import os
import random
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select, update

from benchmarks.releasing import apart, build, uncache
from readtrace.cases.images import frame_key
from readtrace.cases.models import Image
from readtrace.core.installation import open_installation
from readtrace.core.settings import Settings
from readtrace.upkeep.backing_up import back_up
from readtrace.upkeep.checking import check
from readtrace.upkeep.restoring import restore

FRAME_BYTES, MEMORY_GROWTH = 100_000, 1.2


def add_frames(settings):
    """Stocked images have no pixels. Each gets one frame of noise."""
    with open_installation(settings) as installation, installation.db.write() as session:
        for image_id in session.scalars(select(Image.id)).all():
            content = random.Random(image_id).randbytes(FRAME_BYTES)
            installation.storage.put_unsynced(frame_key(image_id, 0, 0), content)
            own = update(Image).filter_by(id=image_id).values(checksums=hashlib.sha256(content).digest())
            session.connection().execute(own)


def copy(settings, out):
    def with_checksum(source, target):
        with Path(shutil.copyfile(source, target)).open("rb") as file:
            hashlib.file_digest(file, "sha256")

    shutil.copytree(settings.data_dir, out / "copy", copy_function=with_checksum)
    os.sync()


def backup(settings, out):
    with open_installation(settings) as installation:
        _, lost = back_up(installation, out / "backup")
    assert not lost.count, lost


def restored(out):
    return open_installation(Settings(data_dir=out / "restored", database_url=None))


def restoring(_settings, out):
    with restored(out) as installation:
        restore(installation, out / "backup")


def checking(_settings, out):
    with restored(out) as installation:
        assert not (faults := check(installation).faults), faults


STEPS = {"copy": copy, "backup": backup, "backup again": backup, "restore": restoring, "check": checking}


def timed(work, settings, out):
    for folder in (settings.data_dir, out):
        uncache(folder)
    wall, cpu = time.perf_counter(), time.process_time()
    work(settings, out)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    shutil.rmtree(out / "copy", ignore_errors=True)
    peak_kb = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return wall, cpu, peak_kb * 1024 / 1e6


def measure(home, reads):
    """Each step's peak memory."""
    settings = Settings(data_dir=home / str(reads), database_url=None)
    apart(build, settings, reads, False)
    apart(add_frames, settings)
    sizes = [path.stat().st_size for path in settings.data_dir.rglob("*") if path.is_file()]
    print(f"\n{reads:,} reads: {len(sizes):,} files, {sum(sizes) / 1e6:,.0f} MB with the database")
    print(f"{'':14}{'s':>8}{'x copy':>8}{'CPU s':>8}{'MB':>6}")
    costs = {}
    with TemporaryDirectory(dir=home) as out:
        for name, work in STEPS.items():
            costs[name] = wall, cpu, peak = apart(timed, work, settings, Path(out))
            print(f"{name:14}{wall:8.1f}{wall / costs['copy'][0]:8.2f}{cpu:8.1f}{peak:6.0f}", flush=True)
    return {name: peak for name, (_, _, peak) in costs.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reads", nargs="*", type=int, default=[2_000, 20_000])
    parser.add_argument("--keep", type=Path, help="build the projects here, or use those that are")
    asked = parser.parse_args()
    with TemporaryDirectory() as scratch:
        peaks = [measure(asked.keep or Path(scratch), reads) for reads in sorted(asked.reads)]
    growth = max(peaks[-1][name] / peaks[0][name] for name in STEPS)
    print(f"\nMemory grew at most {growth:.2f} times from the smallest size; the target is {MEMORY_GROWTH}.")
    if growth > MEMORY_GROWTH:
        sys.exit("Missed.")


if __name__ == "__main__":
    main()
