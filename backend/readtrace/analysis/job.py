"""The job that makes a project's analysis for its pages."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import select, update

from readtrace.analysis.running import analyse
from readtrace.analysis.selection import ReadChoice
from readtrace.analysis.snapshot_models import Snapshot
from readtrace.analysis.snapshots import MadeAnalysis
from readtrace.core.installation import Installation
from readtrace.core.scratch import scratch_folder
from readtrace.core.tables import now
from readtrace.jobs.queue import Lease, LeaseLostError, finishing, require_held

TELL_EVERY_S = 1


def run_analysis(installation: Installation, lease: Lease) -> None:
    db, project_id, told_at = installation.db, lease.subject_id, time.monotonic()
    own = update(Snapshot).filter_by(project_id=project_id)

    def progress(reads: int) -> None:
        nonlocal told_at
        if time.monotonic() - told_at > TELL_EVERY_S:
            with db.write() as session:
                require_held(session, lease)
                session.execute(own.values(reads_done=reads))
            told_at = time.monotonic()

    # Asking again starts this job over, and a withdrawal ends it. Neither is a failure.
    with suppress(LeaseLostError), _alone(installation, project_id) as (scratch, folder):
        with db.read() as session:
            if (snapshot := session.get(Snapshot, project_id)) is None:
                return
            choice, began_at = ReadChoice.model_validate(snapshot.asked), now()
            done = analyse(installation, session, project_id, choice, scratch, progress)
        checksums = {}
        for path in scratch.iterdir():
            with path.open("rb") as file:
                checksums[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
            installation.storage.put(f"{folder}/{path.name}", path)
        made = MadeAnalysis(choice=choice, report=done.report, tables=done.counts).model_dump(mode="json")
        with finishing(db, lease) as session:
            session.execute(own.values(made=made, made_at=began_at, folder=folder, checksums=checksums))


def erase_forgotten(installation: Installation, project_id: str) -> None:
    with _alone(installation, project_id):
        pass


@contextmanager
def _alone(installation: Installation, project_id: str) -> Iterator[tuple[Path, str]]:
    """A folder to work in, and a free one in storage. Only the analysis on show outlasts this.

    A project has two folders in storage, used in turn, so that a killed worker leaves nothing unfound.
    """

    def tidy() -> str:
        with installation.db.read() as session:
            shown = session.scalar(select(Snapshot.folder).filter_by(project_id=project_id))
        free = [key for key in (f"analysis/{project_id}/{turn}" for turn in "ab") if key != shown]
        for key in free:
            installation.storage.erase_folder(key)
        return free[0]

    with installation.db.exclusively(f"analysis-{project_id}"):
        folder = tidy()
        try:
            with scratch_folder(installation.settings) as scratch:
                yield scratch / "analysis", folder
        finally:
            tidy()
