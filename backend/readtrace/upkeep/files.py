"""Which stored files the database names. A kind of file that is not here is in no backup."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Select, SQLColumnExpression, and_, select
from sqlalchemy.orm import Session, aliased

from readtrace.analysis.snapshot_models import Snapshot
from readtrace.cases.holds import DISCARDED
from readtrace.cases.images import exact_key, frame_key
from readtrace.cases.models import Image
from readtrace.core.storage import Storage
from readtrace.projects.models import Member
from readtrace.reads.models import Read
from readtrace.releases.models import Release
from readtrace.transcripts.models import Redaction

AT_ONCE = 8  # files being read or written
_PAGE = 500
_LONG_READ_S = 300
_SHA256_BYTES = 32
_KEY = re.compile(r"\w[\w.-]{0,200}(/\w[\w.-]{0,200}){1,8}", re.ASCII)
_OWNER = re.compile(r"(?:images/[0-9a-f]+|reads|releases|analysis)/([0-9a-f]{32})[/-]")

Item = TypeVar("Item")
Reading = Callable[[], AbstractContextManager[Session]]


class Need(Enum):
    REQUIRED = auto()
    OPTIONAL = auto()  # it is computed again if it is absent
    GOING = auto()  # its reader has withdrawn, and files are erased before rows


class NamedFile(NamedTuple):
    key: str
    sha256: str
    need: Need = Need.REQUIRED
    may_be_large: bool = False


@dataclass(frozen=True)
class _Kind:
    folder: str
    owner: SQLColumnExpression[str]  # the id that its keys hold, and the first column of `rows`
    rows: Select[*tuple[Any, ...]]
    files: Callable[[Any], Iterable[NamedFile]]


def _of_image(row: Any) -> Iterator[NamedFile]:
    def checksum(number: int) -> str:
        return bytes(row.checksums[number * _SHA256_BYTES : (number + 1) * _SHA256_BYTES]).hex()

    for number in range(row.frames):
        yield NamedFile(frame_key(row.id, number, row.revision), checksum(number))
    if row.has_exact:
        yield NamedFile(exact_key(row.id, row.revision), checksum(row.frames), may_be_large=True)


def _of_read(row: Any) -> Iterator[NamedFile]:
    for file in row.files.values():
        yield _recorded(row, file["key"], file["sha256"])
    if kept := row.kept_fixations:
        yield _recorded(row, kept["key"], kept["sha256"], Need.OPTIONAL)


def _recorded(row: Any, key: str, sha256: str, need: Need = Need.REQUIRED) -> NamedFile:
    is_long = (row.duration_s or 0) > _LONG_READ_S
    return NamedFile(key, sha256, Need.GOING if row.withdrawn_at else need, is_long)


def _of_analysis(row: Any) -> Iterator[NamedFile]:
    for name, sha256 in row.checksums.items():
        yield NamedFile(f"{row.folder}/{name}", sha256, may_be_large=True)


_READS = select(Read.id, Read.duration_s, Member.withdrawn_at).outerjoin(
    Member, and_(Member.project_id == Read.project_id, Member.user_id == Read.reader_id)
)
_LATER = aliased(Redaction)
_IS_LATEST = ~(
    select(_LATER.id).where(_LATER.read_id == Redaction.read_id, _LATER.number > Redaction.number).exists()
)
_KINDS = (
    _Kind(
        "images",
        Image.id,
        select(Image.id, Image.frames, Image.revision, Image.has_exact, Image.checksums).where(
            Image.hold.is_distinct_from(DISCARDED)
        ),
        _of_image,
    ),
    _Kind("reads", Read.id, _READS.add_columns(Read.files, Read.kept_fixations), _of_read),
    _Kind(
        "reads",
        Read.id,
        _READS.join(Redaction, Redaction.read_id == Read.id)
        .add_columns(Redaction.audio_key, Redaction.audio_sha256)
        .where(_IS_LATEST),
        lambda row: [_recorded(row, row.audio_key, row.audio_sha256)],
    ),
    _Kind(
        "releases",
        Release.id,
        select(Release.id, Release.key, Release.sha256).where(
            Release.key.is_not(None), Release.recalled_at.is_(None)
        ),
        lambda row: [NamedFile(row.key, row.sha256, may_be_large=True)],
    ),
    _Kind(
        "analysis",
        Snapshot.project_id,
        select(Snapshot.project_id, Snapshot.folder, Snapshot.checksums).where(Snapshot.folder.is_not(None)),
        _of_analysis,
    ),
)


def named_files(reading: Reading) -> Iterator[NamedFile]:
    """With `db.read`, each page of rows has a moment of its own, and no transaction outlasts it."""
    for kind in _KINDS:
        page = first = kind.rows.order_by(kind.owner).limit(_PAGE)
        while True:
            with reading() as session:
                rows = session.execute(page).all()
            for row in rows:
                yield from kind.files(row)
            if len(rows) < _PAGE:
                break
            page = first.where(kind.owner > rows[-1][0])


def named_among(session: Session, keys: Iterable[str]) -> dict[str, NamedFile]:
    keys, owners = set(keys), defaultdict(set)
    for key in keys:
        if owner := owner_of(key):
            owners[key.partition("/")[0]].add(owner)
    return {
        file.key: file
        for kind in _KINDS
        if kind.folder in owners
        for row in session.execute(kind.rows.where(kind.owner.in_(owners[kind.folder])))
        for file in kind.files(row)
        if file.key in keys
    }


def owner_of(key: str) -> str | None:
    """The id of the image, read, release or project that a file would belong to."""
    return found[1] if (found := _OWNER.match(key)) else None


def is_safe(key: str) -> bool:
    """Whether it stays inside storage, on any system."""
    return _KEY.fullmatch(key) is not None


def pieces_of(storage: Storage, file: NamedFile) -> Iterator[bytes]:
    if file.may_be_large:
        yield from storage.stream(file.key, 0, storage.size(file.key))
    else:
        yield storage.get(file.key)


def stored_sha256(storage: Storage, file: NamedFile) -> str | None:
    """None if it is not there."""
    digest = hashlib.sha256()
    try:
        for piece in pieces_of(storage, file):
            digest.update(piece)
    except FileNotFoundError:
        return None
    return digest.hexdigest()


def in_pages(items: Iterable[Item]) -> Iterator[list[Item]]:
    items = iter(items)
    while page := list(islice(items, _PAGE)):
        yield page
