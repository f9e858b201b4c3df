import zlib
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, String
from sqlalchemy.orm import Mapped, mapped_column

from readtrace.accounts.models import User
from readtrace.assignments.models import Assignment
from readtrace.cases.models import Case
from readtrace.core.errors import NotFoundError
from readtrace.core.tables import Base, CreatedAt, Id
from readtrace.projects.models import Project
from readtrace.protocols.models import ProtocolVersion

_CHECKSUM_BYTES = 4


class ReadState(StrEnum):
    OPEN = "open"  # reserved, or handed to the reader and taking chunks
    SUBMITTED = "submitted"
    SEALED = "sealed"


class Read(Base):
    __tablename__ = "read"
    __table_args__ = (
        Index(None, "project_id", "submitted_at"),
        Index(None, "project_id", "reader_id", "submitted_at"),
        Index(None, "project_id", "reader_id", "number"),
    )

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(ForeignKey(Project.id))
    assignment_id: Mapped[str] = mapped_column(ForeignKey(Assignment.id), unique=True)
    case_id: Mapped[str] = mapped_column(ForeignKey(Case.id), index=True)
    reader_id: Mapped[str] = mapped_column(ForeignKey(User.id))
    protocol_version_id: Mapped[str] = mapped_column(ForeignKey(ProtocolVersion.id))
    state: Mapped[ReadState] = mapped_column(default=ReadState.OPEN)
    prior_study_ids: Mapped[list[str]] = mapped_column(JSON, default=list)  # those that the reader may open
    # What its reader knows the case by. The case's own number could give away a gold case or a re-read.
    number: Mapped[int] = mapped_column(default=0)
    handed_out_at: Mapped[datetime | None]  # None while it is only reserved
    seen_at: Mapped[datetime | None]  # when its first chunk arrived: no image is shown before recording runs
    language: Mapped[str | None]  # as the reader declared it
    shown: Mapped[dict[str, Any] | None]  # see reads/shown.py
    answers: Mapped[dict[str, Any]] = mapped_column(default=dict)
    submitted_at: Mapped[datetime | None]
    # Set by sealing:
    record_format: Mapped[int | None]
    duration_s: Mapped[float | None]
    files: Mapped[dict[str, Any]] = mapped_column(default=dict)  # name: {"key", "sha256"}
    kept_fixations: Mapped[dict[str, Any] | None] = mapped_column(
        deferred=True
    )  # likewise; a copy, so may go
    created_at: Mapped[CreatedAt]

    def file_key(self, name: str) -> str:
        if name not in self.files:
            raise NotFoundError("This read is not sealed yet.")
        return str(self.files[name]["key"])


class StoredChunk(Base):
    """A chunk exactly as it was uploaded. It waits here until its read is sealed."""

    __tablename__ = "chunk"

    read_id: Mapped[str] = mapped_column(ForeignKey(Read.id), primary_key=True)
    take_id: Mapped[str] = mapped_column(String(32), primary_key=True)
    seq: Mapped[int] = mapped_column(primary_key=True)
    body: Mapped[bytes]


class TakeTally(Base):
    """What a take's waiting chunks add up to, so that a read's limits are checked without loading them."""

    __tablename__ = "take_tally"

    read_id: Mapped[str] = mapped_column(ForeignKey(Read.id), primary_key=True)
    take_id: Mapped[str] = mapped_column(String(32), primary_key=True)
    last_seq: Mapped[int]
    chunks: Mapped[int]
    size_bytes: Mapped[int]
    entries: Mapped[int]  # see reads/limits.py
    last_sample: Mapped[int]
    sent_samples: Mapped[int]  # more than `last_sample` only if chunks overlap


class Take(Base):
    """Written by sealing."""

    __tablename__ = "take"

    read_id: Mapped[str] = mapped_column(ForeignKey(Read.id), primary_key=True)
    id: Mapped[str] = mapped_column(String(32), primary_key=True)  # chosen by the device
    number: Mapped[int]
    checksums: Mapped[bytes]  # of its chunks, from the first without a break: a repeat is known by them
    start_s: Mapped[float]
    end_s: Mapped[float]
    codec: Mapped[str]
    # An imported read has none of these:
    started_at: Mapped[datetime | None]  # by the device's wall clock
    time_origin_ms: Mapped[float | None]
    input_latency_ms: Mapped[float | None]

    def checksum(self, seq: int) -> bytes:
        """Empty if that chunk was not sealed."""
        return self.checksums[seq * _CHECKSUM_BYTES : (seq + 1) * _CHECKSUM_BYTES]


def chunk_checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES)
