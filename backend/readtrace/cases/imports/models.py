"""Imports that a lead makes in the browser, and the journal that every import keeps."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, Index, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from readtrace.core.tables import Base, CreatedAt, Id
from readtrace.projects.models import Project


class OpenBatch(Base):
    """Its folder in storage is being written, and no image refers to it. If it is found, it is erased."""

    __tablename__ = "open_batch"

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(ForeignKey(Project.id))


class Ending(StrEnum):
    DONE = "done"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


class Import(Base):
    """Until it ends, its job's row says whether it is running."""

    __tablename__ = "import_run"

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(ForeignKey(Project.id), index=True)
    created_at: Mapped[CreatedAt]
    erase_at: Mapped[datetime | None] = mapped_column(index=True)  # null once it has ended
    ending: Mapped[Ending | None]
    dry_run: Mapped[bool] = mapped_column(default=False)
    scan_pixels: Mapped[bool] = mapped_column(default=False)
    report: Mapped[dict[str, Any] | None]  # of the latest run, as far as it has come
    # What real runs have committed, from which the next one counts on:
    imported: Mapped[int] = mapped_column(default=0)
    held: Mapped[int] = mapped_column(default=0)
    settled: Mapped[int] = mapped_column(default=0)  # the files of the inputs that are done with


class InputKind(StrEnum):
    FILE = "file"
    SHEET = "sheet"
    SERVER_PATH = "server_path"


class Input(Base):
    """An upload, or a path on the server. The row goes, like the upload, once it is done with."""

    __tablename__ = "import_input"
    __table_args__ = (UniqueConstraint("import_id", "fingerprint"), Index(None, "import_id", "kind"))

    id: Mapped[Id]
    import_id: Mapped[str] = mapped_column(ForeignKey(Import.id))
    kind: Mapped[InputKind]
    name: Mapped[str]  # for leads alone
    fingerprint: Mapped[str] = mapped_column(String(64))  # by which a file that is dropped again is known
    size_bytes: Mapped[int] = mapped_column(BigInteger)
    received_bytes: Mapped[int] = mapped_column(BigInteger, default=0)
    whole: Mapped[bool]
    mapping: Mapped[dict[str, Any] | None]


class ReportLine(Base):
    __tablename__ = "import_line"

    number: Mapped[int] = mapped_column(primary_key=True)
    import_id: Mapped[str] = mapped_column(ForeignKey(Import.id), index=True)
    input_id: Mapped[str | None] = mapped_column(String(32))
    file: Mapped[str]  # for leads alone
    line: Mapped[int | None]  # of a sheet's row that matched no file; null for a file that was refused
    reason: Mapped[str]
