"""Taking in a read. Both steps can be repeated safely, and both have committed when they return."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from readtrace.assignments.claims import complete
from readtrace.core.database import Database
from readtrace.core.errors import ConflictError, NotFoundError
from readtrace.core.tables import ID_PATTERN, now
from readtrace.jobs.models import JobKind
from readtrace.jobs.queue import enqueue
from readtrace.projects.members import require_not_withdrawn
from readtrace.protocols.answers import check_answers, marks_of
from readtrace.protocols.models import ProtocolVersion
from readtrace.reads.case_images import check_marks_of_read
from readtrace.reads.chunk_rows import Held, Upload, add_chunks
from readtrace.reads.languages import LANGUAGES
from readtrace.reads.limits import MAX_CHUNKS, MAX_TAKES
from readtrace.reads.models import Read, ReadState, StoredChunk

_RECORDED = select(func.count()).where(StoredChunk.read_id == bindparam("read"))
_RECEIVED = _RECORDED.where(StoredChunk.take_id == bindparam("take"), StoredChunk.seq < bindparam("expected"))


class Submission(BaseModel):
    model_config = ConfigDict(extra="forbid")

    takes: dict[Annotated[str, Field(pattern=ID_PATTERN)], Annotated[int, Field(ge=1, le=MAX_CHUNKS)]] = (
        Field(max_length=MAX_TAKES, description="How many chunks this device made for each of its takes.")
    )
    answers: dict[str, Any] = Field(
        {}, max_length=520, description="By field or typed stage. See docs/record.md."
    )
    language: str | None = Field(
        None, description="Whisper's code for the language spoken; null to detect it."
    )

    @field_validator("language")
    @classmethod
    def _is_known(cls, language: str | None) -> str | None:
        if language is not None and language not in LANGUAGES:
            raise ValueError("not a language that can be transcribed")
        return language


def store_chunk(db: Database, read_id: str, *, take_id: str, seq: int, body: bytes) -> None:
    """One chunk in a transaction of its own, which waits for its read's lock."""
    upload = Upload.checked(read_id, take_id, seq, body)
    with db.write() as session:
        read = _hold_read(session, read_id)
        (refusal,) = add_chunks(session, [upload], {read_id: Held(read.state, read.seen_at is not None)})
    if refusal:
        raise refusal


def submit(db: Database, read_id: str, submission: Submission) -> None:
    with db.write() as session:
        read = _hold_read(session, read_id)
        if read.state != ReadState.OPEN:
            if (read.answers, read.language) != (submission.answers, submission.language):
                raise ConflictError("This read was already submitted with other answers, and cannot change.")
            return
        protocol = session.get_one(ProtocolVersion, read.protocol_version_id).protocol
        check_answers(protocol, submission.answers)
        check_marks_of_read(session, read, (mark for _, mark in marks_of(protocol, submission.answers)))
        _require_all_chunks(session, read_id, submission.takes)
        read.state, read.submitted_at = ReadState.SUBMITTED, now()
        read.answers, read.language = submission.answers, submission.language
        complete(session, read.assignment_id)
        for kind in (JobKind.SEAL, JobKind.SCORE):
            enqueue(session, kind, read_id, project_id=read.project_id)


def _hold_read(session: Session, read_id: str) -> Read:
    """Access was checked a moment ago. Under this lock an erasing either has ended, or waits and sees all."""
    read = session.get(Read, read_id, with_for_update={"key_share": True})
    if read is None:
        raise NotFoundError("There is no such read any more.")
    require_not_withdrawn(session, read.project_id, read.reader_id)
    return read


def _require_all_chunks(session: Session, read_id: str, takes: dict[str, int]) -> None:
    connection = session.connection()
    for take_id, expected in takes.items():
        received = connection.scalar(_RECEIVED, {"read": read_id, "take": take_id, "expected": expected})
        if received != expected:
            raise ConflictError(f"Only {received} of the {expected} chunks of take {take_id} have arrived.")
    if not takes and not connection.scalar(_RECORDED, {"read": read_id}):
        raise ConflictError("Nothing has been recorded for this read yet.")
