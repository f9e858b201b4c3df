"""A backup's folder, format 1. Every later readtrace must go on reading it.

manifest.json               written last, and replaced in one step: it says which moment counts
moment-ID/files.parquet     each stored file's key, SHA-256 and size
moment-ID/tables/NAME.parquet
files/AB/SHA256             named by content, so that a later run adds files and changes none
"""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated, BinaryIO

import pyarrow as pa
from pydantic import BaseModel, StringConstraints

FORMAT = 1
MANIFEST, MARKER, FILES, FILE_LIST, MOMENT = (
    "manifest.json",
    "READTRACE-BACKUP.txt",
    "files",
    "files.parquet",
    "moment-",
)
FILE_COLUMNS = pa.schema([("key", pa.string()), ("sha256", pa.string()), ("size_bytes", pa.int64())])
SHA256 = "[0-9a-f]{64}"

Sha256 = Annotated[str, StringConstraints(pattern=f"^{SHA256}$")]
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_]{1,63}$")]


class Part(BaseModel):
    rows: int
    sha256: Sha256


class Manifest(BaseModel):
    format: int
    readtrace: str
    revision: Name  # of the schema
    made_at: datetime
    origin: str | None  # the id of a project or an account, by which its installation is known again
    moment: Annotated[str, StringConstraints(pattern=f"^{MOMENT}[0-9a-f]{{16}}$")]
    tables: dict[Name, Part]
    files: Part
    size_bytes: int  # of the files
    lost_files: int  # that were missing or damaged in the installation itself


def content_name(sha256: str) -> str:
    return f"{FILES}/{sha256[:2]}/{sha256}"


def table_name(moment: str, table: str) -> str:
    return f"{moment}/tables/{table}.parquet"


def create(path: Path | str) -> BinaryIO:
    """For its owner alone, and never through a link."""
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))


def make_durable(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
