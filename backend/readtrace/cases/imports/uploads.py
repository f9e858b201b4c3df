"""Originals that are sent to the server. They identify, so they do not stay for long."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from readtrace.cases.imports.incoming import imports_with_uploads, incoming_of
from readtrace.cases.imports.models import Ending, Import, Input, InputKind
from readtrace.cases.imports.sources import MAX_NAME_LENGTH, printable
from readtrace.core.database import insert_missing
from readtrace.core.errors import ConflictError, InvalidError, NotFoundError, TooLargeError
from readtrace.core.installation import Installation
from readtrace.core.tables import new_id, now
from readtrace.jobs import queue
from readtrace.jobs.models import JobKind, JobState
from readtrace.sheets.limits import MAX_SHEETS

KEEP_FOR = timedelta(hours=24)  # after the last thing that happened to the import
MAX_INPUTS = 250_000
MAX_UPLOAD_BYTES = 1 << 40


class Offer(BaseModel):
    name: Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
    size_bytes: Annotated[int, Field(ge=0, le=MAX_UPLOAD_BYTES)]
    modified_ms: int
    is_sheet: bool


class Upload(BaseModel):
    id: str
    received_bytes: int
    whole: bool


def find_import(session: Session, project_id: str, import_id: str, *, lock: bool = False) -> Import:
    found = session.get(Import, import_id, with_for_update={"key_share": True} if lock else None)
    if found is None or found.project_id != project_id:
        raise NotFoundError("This project has no such import.")
    return found


def change_import(session: Session, project_id: str, import_id: str) -> Import:
    """Lock an import whose inputs are about to change, which voids its dry run."""
    found = find_import(session, project_id, import_id, lock=True)
    if found.ending:
        raise _ended()
    if any(job.state != JobState.FAILED for job in queue.open_jobs(session, [import_id])):
        raise ConflictError("This import is running. Wait for it, or cancel it.")
    queue.close(session, JobKind.IMPORT, import_id)
    found.report, found.erase_at = None, now() + KEEP_FOR
    return found


def offer(here: Installation, project_id: str, import_id: str, offers: Sequence[Offer]) -> list[Upload]:
    """Say how much of each file is here. Offering one again changes nothing, so an upload can go on."""
    incoming = incoming_of(here, import_id)
    rows = [
        {
            "id": new_id(),
            "import_id": import_id,
            "kind": InputKind.SHEET if each.is_sheet else InputKind.FILE,
            "name": printable(each.name),
            "fingerprint": fingerprint(each.name, each.size_bytes, each.modified_ms),
            "size_bytes": each.size_bytes,
            "received_bytes": 0,
            "whole": False,
        }
        for each in offers
    ]
    prints = [row["fingerprint"] for row in rows]
    with here.db.write() as session:
        change_import(session, project_id, import_id)
        insert_missing(session, Input, rows)
        _check_counts(session, import_id)
        known = select(Input).where(Input.import_id == import_id, Input.fingerprint.in_(prints))
        inputs = {each.fingerprint: each for each in session.scalars(known)}
        uploads = [
            Upload(id=each.id, received_bytes=incoming.received(each), whole=each.whole)
            for each in (inputs[str(key)] for key in prints)
        ]
        incoming.make_room(sum(o.size_bytes for o in offers) - sum(u.received_bytes for u in uploads))
    return uploads


def store_piece(
    here: Installation, project_id: str, import_id: str, input_id: str, *, offset: int, piece: bytes
) -> Upload:
    """A piece that leaves a gap is dropped, and the answer says where to go on. A repeat is harmless."""
    with here.db.read() as session:
        found = find_input(session, project_id, import_id, input_id)
    if found.kind == InputKind.SERVER_PATH or offset + len(piece) > found.size_bytes:
        raise InvalidError("This piece lies past the end of its file. Drop the file again.")
    if found.whole:
        return Upload(id=input_id, received_bytes=found.size_bytes, whole=True)
    incoming = incoming_of(here, import_id)
    try:
        received = incoming.add(found, offset, piece)
    except FileNotFoundError:
        raise _ended() from None
    with here.db.write() as session:
        going_on = update(Import).where(Import.id == import_id, Import.ending.is_(None))
        session.execute(going_on.values(erase_at=now() + KEEP_FOR))
        if kept := session.get(Input, input_id):  # the import's row is locked, so pieces count in turn
            kept.received_bytes = max(kept.received_bytes, received)
            kept.whole |= received == kept.size_bytes
    if kept is None:  # it was removed, or its import ended, while this piece was on its way
        incoming.erase([input_id])
        raise NotFoundError("This import has no such file, or has ended.")
    return Upload(id=input_id, received_bytes=received, whole=received == found.size_bytes)


def find_input(session: Session, project_id: str, import_id: str, input_id: str) -> Input:
    find_import(session, project_id, import_id)
    found = session.get(Input, input_id)
    if found is None or found.import_id != import_id:
        raise NotFoundError("This import has no such file, or has ended.")
    return found


def remove_input(here: Installation, project_id: str, import_id: str, input_id: str) -> None:
    with here.db.write() as session:
        change_import(session, project_id, import_id)
        session.delete(find_input(session, project_id, import_id, input_id))
    incoming_of(here, import_id).erase([input_id])


def end(session: Session, found: Import, ending: Ending) -> None:
    """The caller erases its uploads after the commit. If it dies first, `erase_stale` does."""
    found.ending, found.erase_at = ending, None
    session.execute(delete(Input).where(Input.import_id == found.id))
    queue.close(session, JobKind.IMPORT, found.id)


def erase_stale(here: Installation) -> None:
    """End the imports that nobody has gone on with, and erase the originals of all that have ended."""
    overdue = select(Import).where(Import.erase_at < now())
    with_uploads = imports_with_uploads(here)
    with here.db.read() as session:
        any_overdue = session.scalar(overdue.limit(1)) is not None
    if any_overdue:
        with here.db.write() as session:
            for found in session.scalars(overdue.with_for_update(skip_locked=True)).all():
                end(session, found, Ending.EXPIRED)
    with here.db.read() as session:
        alive = set(session.scalars(select(Import.id).where(Import.erase_at.is_not(None))))
    for import_id in with_uploads:
        if import_id not in alive:
            incoming_of(here, import_id).erase_all()


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _check_counts(session: Session, import_id: str) -> None:
    counts = select(func.count(), func.count().filter(Input.kind == InputKind.SHEET))
    inputs, sheets = session.execute(counts.where(Input.import_id == import_id)).one()
    if inputs > MAX_INPUTS:
        raise TooLargeError(f"An import takes {MAX_INPUTS:,} uploads. Zip them, or import them in parts.")
    if sheets > MAX_SHEETS:
        raise TooLargeError(f"An import takes {MAX_SHEETS} sheets. Leave some out.")


def _ended() -> ConflictError:
    return ConflictError("This import has ended. Begin a new one.")
