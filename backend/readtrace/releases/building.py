"""Making a release, either straight into a folder or by a job into a zip that the lead downloads."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import update
from sqlalchemy.orm import Session

from readtrace.accounts.audit_models import Action
from readtrace.core.errors import ConflictError, TooLargeError, UnavailableError
from readtrace.core.installation import Installation
from readtrace.jobs.queue import Lease, LeaseLostError, finishing, require_held
from readtrace.releases.catalogue import ReleaseContents, ReleaseProgress, audit_release, new_release
from readtrace.releases.models import Release
from readtrace.releases.options import ReleaseOptions, Step
from readtrace.releases.packing import pack
from readtrace.releases.producing import MANIFEST, Produced, Progress, produce, sha256
from readtrace.releases.recall import WithdrawnMeanwhileError, record_readers, withdrawn_from, workshop

TELL_EVERY_S = 1


def export(
    installation: Installation,
    project_id: str,
    folder: Path,
    options: ReleaseOptions,
    progress: Progress = lambda *_: None,
) -> dict[str, Any]:
    """The manifest. The folder is the operator's from then on: all that is kept here is whom it holds."""
    db = installation.db
    with db.read() as session:
        release, withdrawn = new_release(session, project_id, options), withdrawn_from(session, project_id)
    release.folder = os.fsencode(folder.resolve()).decode(errors="replace")
    with _all_or_nothing(folder):
        with _explaining_lost_files(installation, project_id, withdrawn):
            produced = produce(installation, project_id, folder, options, progress)
        with db.write() as session:
            session.add(release)
            session.flush()
            _record(session, release, produced)
            audit_release(session, None, Action.DOWNLOAD, "Exported", release)
    return produced.manifest


def build_release(installation: Installation, lease: Lease) -> None:
    db, storage = installation.db, installation.storage
    with db.read() as session:
        release = session.get_one(Release, lease.subject_id)
    project_id, options = release.project_id, ReleaseOptions.model_validate(release.options)
    key = f"releases/{release.id}/{lease.attempt}.zip"
    # Deleting a release ends its job, which is no failure.
    with suppress(LeaseLostError), _explaining_a_full_disk(), workshop(installation, project_id) as scratch:
        with db.write() as session:
            require_held(session, lease)
            withdrawn = withdrawn_from(session, project_id)
        progress = _reporter(installation, lease, project_id, withdrawn)
        folder, archive = scratch / "release", scratch / "release.zip"
        folder.mkdir(parents=True)
        with _explaining_lost_files(installation, project_id, withdrawn):
            produced = produce(installation, project_id, folder, options, progress)
        pack(folder, [*produced.manifest["files"], MANIFEST], archive, partial(progress, "packing"))
        checksum = sha256(archive)
        storage.put(key, archive)
        with finishing(db, lease) as session:
            built = session.get_one(Release, release.id)
            _record(session, built, produced)
            built.key, built.size_bytes, built.sha256 = key, archive.stat().st_size, checksum


def _record(session: Session, release: Release, produced: Produced) -> None:
    record_readers(session, release, produced.reads_by_reader, produced.voices)
    contents = ReleaseContents(**produced.manifest, reads=produced.manifest["counts"]["reads"])
    release.contents = contents.model_dump()


def _reporter(installation: Installation, lease: Lease, project_id: str, withdrawn: set[str]) -> Progress:
    """It also stops the work at a withdrawal, whose erasing would else wait for the whole release."""
    told_at = time.monotonic()

    def report(step: Step, done: int, total: int) -> None:
        nonlocal told_at
        if time.monotonic() - told_at < TELL_EVERY_S:
            return
        progress = ReleaseProgress(step=step, done=done, total=total).model_dump()
        with installation.db.write() as session:
            require_held(session, lease)
            if withdrawn_from(session, project_id) != withdrawn:
                raise WithdrawnMeanwhileError
            session.execute(update(Release).filter_by(id=lease.subject_id).values(progress=progress))
        told_at = time.monotonic()

    return report


@contextmanager
def _explaining_lost_files(
    installation: Installation, project_id: str, withdrawn: set[str]
) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        with installation.db.read() as session:
            if withdrawn_from(session, project_id) != withdrawn:
                raise WithdrawnMeanwhileError from None
        raise


@contextmanager
def _explaining_a_full_disk() -> Iterator[None]:
    """Nor is it tried again by itself, since each try would fill the disk that recordings need."""
    try:
        yield
    except (OSError, UnavailableError) as error:
        cause = error if isinstance(error, OSError) else error.__cause__
        if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT):
            raise TooLargeError(
                "The server's disk has no room for it. Delete other releases first."
            ) from error
        raise


@contextmanager
def _all_or_nothing(folder: Path) -> Iterator[None]:
    """After a failure or Ctrl+C, the folder is as it was: empty, or not there."""
    existed = folder.exists()
    if existed and (not folder.is_dir() or any(folder.iterdir())):
        raise ConflictError(
            f"{folder} is not an empty folder. Name a new one, so that nothing is overwritten."
        )
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for path in list(folder.iterdir()) if existed else [folder]:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        raise
