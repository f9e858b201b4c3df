"""Storage against the database, both ways, while both go on changing."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.cases.holds_models import DecidedImage
from readtrace.cases.images import batch_folder
from readtrace.cases.imports.incoming import INCOMING
from readtrace.cases.imports.models import OpenBatch
from readtrace.core.installation import Installation
from readtrace.core.storage import StoredFile
from readtrace.core.tables import now
from readtrace.jobs.models import Job, JobKind
from readtrace.upkeep.files import (
    AT_ONCE,
    NamedFile,
    Need,
    in_pages,
    named_among,
    named_files,
    owner_of,
    stored_sha256,
)
from readtrace.upkeep.findings import Finding, fault, warning

_COPY_BACK = (
    "A backup holds each in its folder `files`, named by the SHA-256 given here: copy it back to its key. "
    "An analysis or a release can also be made again."
)
# `import-reads` and a redaction store files with no job that says so, and commit a moment later.
_UNANNOUNCED = re.compile(r"reads/[0-9a-f]{32}/[0-9a-f]{16}-")
_UNANNOUNCED_FOR = timedelta(minutes=1)
_STORING = (JobKind.SEAL, JobKind.ASSESS, JobKind.RELEASE, JobKind.ANALYSE)


def check_named(installation: Installation, checked: Callable[[int], None]) -> Iterator[Finding]:
    missing = fault("files.missing", "Files that the database names are not in storage.", _COPY_BACK)
    damaged = fault("files.damaged", "Stored files do not have their checksums.", _COPY_BACK)
    unreadable = fault("files.unreadable", "Stored files cannot be read.", "Check their owner and the disk.")

    def examine(file: NamedFile) -> tuple[Finding, str] | None:
        try:
            found = stored_sha256(installation.storage, file)
        except OSError as error:
            return unreadable, error.strerror or type(error).__name__
        if found == file.sha256 or (found is None and file.need is Need.OPTIONAL):
            return None
        return damaged if found else missing, f"SHA-256 {file.sha256}"

    kept = (file for file in named_files(installation.db.read) if file.need is not Need.GOING)
    with ThreadPoolExecutor(AT_ONCE) as threads:
        for page in in_pages(kept):
            wrong = {file: how for file, how in zip(page, threads.map(examine, page), strict=True) if how}
            if wrong:
                with installation.db.read() as session:  # it may have been replaced or erased meanwhile
                    still = set(named_among(session, (file.key for file in wrong)).values())
                for file, (finding, detail) in wrong.items():
                    if file in still:
                        finding.add(f"{file.key} ({detail})")
            checked(len(page))
    for finding in (missing, damaged, unreadable):
        yield from finding.if_any()


def check_orphans(installation: Installation) -> Iterator[Finding]:
    return warning(
        "files.orphaned",
        "Nothing in the database names these stored files.",
        "A killed job or import leaves such files, and they may hold a voice or a patient's name: delete "
        "them. If they are many, first make sure that this database and this storage belong together.",
    ).if_any(_orphans(installation))


def _orphans(installation: Installation) -> Iterator[str]:
    storage = installation.storage
    # The server itself sweeps imports' uploads.
    for page in in_pages(file for file in storage.listing() if not file.key.startswith(f"{INCOMING}/")):
        # After the listing: by now, whoever stored one of these has either committed or is still on record.
        with installation.db.read() as session:
            named = named_among(session, (file.key for file in page))
            loose = _at_rest(session, [file for file in page if file.key not in named])
        for file in loose:
            try:
                storage.size(file.key)
            except FileNotFoundError:
                continue  # whoever stopped naming it has erased it since
            except (OSError, ValueError):
                pass  # not even its name is one of ours
            yield file.key.encode(errors="replace").decode()


def _at_rest(session: Session, files: list[StoredFile]) -> list[StoredFile]:
    """Without those that unfinished work will name or erase."""
    if not files:
        return files
    owners = {owner for file in files if (owner := owner_of(file.key))}
    unfinished = select(Job.subject_id).where(Job.due_at.is_not(None))
    busy = set(session.scalars(unfinished.where(Job.kind.in_(_STORING), Job.subject_id.in_(owners))))
    undecided = select(DecidedImage.image_id).where(~DecidedImage.done, DecidedImage.image_id.in_(owners))
    busy.update(session.scalars(undecided))
    folders = [f"{batch_folder(batch_id)}/" for batch_id in session.scalars(select(OpenBatch.id))]
    if session.scalar(unfinished.where(Job.kind == JobKind.ERASE).limit(1)):
        folders += ["releases/", "analysis/"]
    lately = now() - _UNANNOUNCED_FOR
    return [
        file
        for file in files
        if owner_of(file.key) not in busy
        and not file.key.startswith(tuple(folders))
        and not (file.stored_at > lately and _UNANNOUNCED.match(file.key))
    ]
