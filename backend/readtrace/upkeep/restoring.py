"""Bringing a backup into an empty installation, which may be running.

Files go first, and mean nothing until one transaction adds every row.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from readtrace.accounts.models import User
from readtrace.analysis.snapshot_models import Snapshot
from readtrace.cases.imports import uploads
from readtrace.cases.imports.models import Ending, Import, Input, InputKind
from readtrace.core.errors import ConflictError, OutageError
from readtrace.core.installation import Installation
from readtrace.core.json_lines import quote
from readtrace.core.scratch import scratch_folder
from readtrace.core.storage import Storage
from readtrace.core.tables import now
from readtrace.jobs.models import Job, JobState
from readtrace.jobs.queue import MAX_TRIES
from readtrace.jobs.worker_models import WorkerReport
from readtrace.projects.models import Project
from readtrace.upkeep import schema
from readtrace.upkeep.files import AT_ONCE, NamedFile, is_safe, named_files, stored_sha256
from readtrace.upkeep.layout import Manifest
from readtrace.upkeep.loading import Rows, lock_tables, replace_rows
from readtrace.upkeep.rows import read_rows
from readtrace.upkeep.source import DamagedError, Listed, Source

_IN_MEMORY_BYTES = 4 << 20

Progress = Callable[[str, int], None]


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    ended_imports: int
    replaced_nuls: Counter[str]


def restore(installation: Installation, path: Path, progress: Progress = lambda *_: None) -> Restored:
    source, db, latest = Source(path), installation.db, schema.revisions()[0]
    # The workers that count are those of the new installation.
    tables = [
        table
        for table in schema.schema_at(latest).tables.values()
        if table.name != WorkerReport.__tablename__
    ]
    with db.exclusively("restore"):
        with db.read() as session:
            _require_empty(session)
        source.verify(partial(progress, "Verifying files"))
        with (
            _rows_at(latest, source, installation) as rows,
            _files_in_place(installation, source, progress),
            db.write() as session,
        ):
            progress("Loading tables", len(tables))
            lock_tables(session.connection(), tables)
            _require_empty(session)
            replaced = replace_rows(session.connection(), tables, rows)
            _require_safe_keys(session)
            _restart_jobs(session)
            ended = _end_uploaded_imports(session)
    return Restored(source.manifest, ended, replaced)


def _require_empty(session: Session) -> None:
    """Without these there is only what a server makes by itself: secrets, and counts of failed sign-ins."""
    if any(session.scalar(select(table.id).limit(1)) for table in (Project, User)):
        raise ConflictError(
            "This installation has projects or accounts, and a restore overwrites nothing. Point "
            "READTRACE_DATA_DIR, or READTRACE_DATABASE_URL if it is set, at a new one."
        )


@contextmanager
def _rows_at(revision: str, source: Source, installation: Installation) -> Iterator[Rows]:
    """An older backup is migrated in a database of its own, so a running server never sees old tables."""
    if source.manifest.revision == revision:
        yield source.rows
        return
    with (
        scratch_folder(installation.settings) as folder,
        schema.scratch_database(str(folder / "older.db")) as connection,
    ):
        schema.migrate_to(connection, source.manifest.revision)
        replace_rows(connection, source.schema.tables.values(), source.rows)
        schema.migrate_to(connection, revision)
        yield partial(read_rows, connection)


@contextmanager
def _files_in_place(installation: Installation, source: Source, progress: Progress) -> Iterator[None]:
    """Storage may hold an interrupted restore's files, or the very ones that were backed up."""
    storage, done = installation.storage, 0
    was_empty = next(storage.listing(), None) is None
    try:
        with ThreadPoolExecutor(AT_ONCE) as threads:
            for page in source.files():
                put = partial(_put, storage, source, look_first=not was_empty)
                list(threads.map(put, page))
                storage.sync(file.key for file in page)
                progress("Storing files", done := done + len(page))
        yield
    except Exception as error:
        will_go_on = isinstance(error, OutageError) and installation.settings.s3_url
        if was_empty and not will_go_on and _surely_failed(installation, source):
            for page in source.files():
                storage.erase(file.key for file in page)
        raise


def _surely_failed(installation: Installation, source: Source) -> bool:
    """A commit may have been made although its answer was lost."""
    with installation.db.write() as session:
        lock_tables(session.connection(), [source.schema.tables[Project.__tablename__]])
        return session.get(Project, source.manifest.origin or "") is None


def _put(storage: Storage, source: Source, file: Listed, *, look_first: bool) -> None:
    is_large = file.size_bytes > _IN_MEMORY_BYTES
    if look_first and stored_sha256(storage, NamedFile(file.key, "", may_be_large=is_large)) == file.sha256:
        return
    if is_large:
        storage.put(file.key, source.path_of(file))
    else:
        storage.put_unsynced(file.key, source.path_of(file).read_bytes())


def _require_safe_keys(session: Session) -> None:
    """The server would hand out whatever a row names."""
    folders = session.scalars(select(Snapshot.folder).where(Snapshot.folder.is_not(None))).all()
    try:
        for key in chain(map(str, folders), (file.key for file in named_files(lambda: nullcontext(session)))):
            if not is_safe(key):
                raise DamagedError("a row", f"names {quote(key)}, which is no file's key")
    except (ValueError, TypeError, KeyError, AttributeError):
        raise DamagedError("a row", "names its files wrongly") from None


def _restart_jobs(session: Session) -> None:
    running = update(Job).where(Job.state == JobState.RUNNING)
    session.execute(running.values(state=JobState.WAITING, tries_left=MAX_TRIES, due_at=now(), sent_at=None))


def _end_uploaded_imports(session: Session) -> int:
    """Their uploads identify patients, and so are in no backup."""
    uploaded = select(Input.import_id).where(Input.kind != InputKind.SERVER_PATH)
    unfinished = session.scalars(select(Import).where(Import.id.in_(uploaded))).all()
    for found in unfinished:
        uploads.end(session, found, Ending.EXPIRED)
    return len(unfinished)
