"""One moment of the database, with every file that it names, while the installation is in use.

A file can be erased at any time after a moment names it, and holding that moment open keeps only rows.
So the files are copied first, with no transaction open. Then a moment is taken, and the few files that
are new in it are copied. If one of those has gone already, the next moment is tried.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.accounts.models import User
from readtrace.core.errors import ConflictError, UnavailableError
from readtrace.core.installation import Installation
from readtrace.core.parquet import table_of
from readtrace.core.tables import now
from readtrace.projects.models import Project
from readtrace.upkeep import layout, schema
from readtrace.upkeep.copying import Copier, Copy
from readtrace.upkeep.destination import Destination, destination
from readtrace.upkeep.files import NamedFile, Need, Reading, in_pages, named_among, named_files
from readtrace.upkeep.findings import Finding, fault
from readtrace.upkeep.layout import Manifest, Part
from readtrace.upkeep.rows import arrow_schema, read_rows

MAX_MOMENTS = 20
_ROW_GROUP_BYTES = 4 << 20

Progress = Callable[[str, int], None]


def _none_lost() -> Finding:
    problem = "The backup is whole but for these files, which are missing or damaged in the installation."
    return fault("files.lost", problem, "Run `readtrace check`, and keep your older backups.")


@dataclass
class _Tally:
    lost: Finding = field(default_factory=_none_lost)
    size_bytes: int = 0
    is_overtaken: bool = False


def back_up(
    installation: Installation, path: Path, progress: Progress = lambda *_: None
) -> tuple[Manifest, Finding]:
    with destination(path, installation.settings.data_dir) as place:
        with installation.db.read() as session:
            _require_own(session, place)
        ledger = place.folder / place.moment / "ledger.db"
        with closing(Copier(installation.storage, place.folder, ledger)) as copier:
            done = _Run(installation, place, copier, progress).run()
        ledger.unlink()
    return done


class _Run:
    def __init__(self, here: Installation, place: Destination, copier: Copier, progress: Progress) -> None:
        self._db, self._place, self._copier, self._progress = here.db, place, copier, progress

    def run(self) -> tuple[Manifest, Finding]:
        for _ in self._fetch(self._db.read, 0):
            pass
        for turn in range(1, MAX_MOMENTS + 1):
            tally = _Tally()
            with self._db.read() as session:
                manifest = self._write_moment(session, turn, tally)
            if manifest:
                self._copier.sync()
                self._place.commit(manifest)
                self._copier.erase_others(turn)
                return manifest, tally.lost
        raise UnavailableError("Files kept being replaced before they were copied. Run the backup again.")

    def _write_moment(self, session: Session, turn: int, tally: _Tally) -> Manifest | None:
        connection, place, made_at = session.connection(), self._place, now()
        revision = schema.revision_of(connection)
        if revision != schema.revisions()[0]:
            raise ConflictError("A newer readtrace has upgraded the database. Run the backup with that one.")
        listed = (self._listed(copies, tally) for copies in self._fetch(lambda: nullcontext(session), turn))
        files = _write_part(place.folder / place.moment / layout.FILE_LIST, layout.FILE_COLUMNS, listed)
        if tally.is_overtaken:
            return None
        tables: dict[str, Part] = {}
        for name, table in schema.schema_at(revision).tables.items():
            self._progress("Writing tables", len(tables))
            path = place.folder / layout.table_name(place.moment, name)
            tables[name] = _write_part(path, arrow_schema(table), self._in_room(read_rows(connection, table)))
        return Manifest(
            format=layout.FORMAT,
            readtrace=version("readtrace"),
            revision=revision,
            made_at=made_at,
            origin=session.scalar(select(Project.id).limit(1)) or session.scalar(select(User.id).limit(1)),
            moment=place.moment,
            tables=tables,
            files=files,
            size_bytes=tally.size_bytes,
            lost_files=tally.lost.count,
        )

    def _fetch(self, reading: Reading, turn: int) -> Iterator[dict[NamedFile, Copy | None]]:
        done = 0
        for page in in_pages(file for file in named_files(reading) if file.need is not Need.GOING):
            self._place.require_room()
            yield self._copier.fetch(page, turn)
            self._progress("Catching up" if turn else "Copying files", done := done + len(page))

    def _listed(self, copies: dict[NamedFile, Copy | None], tally: _Tally) -> pa.Table:
        """A damaged file is kept as it is, since it may be all that is left of a recording."""
        wrong = {file for file, copy in copies.items() if not copy or copy.sha256 != file.sha256}
        left_out = {file for file in wrong if file.need is Need.OPTIONAL}
        if wrong := wrong - left_out:
            with self._db.read() as later:
                still = set(named_among(later, (file.key for file in wrong)).values())
            tally.is_overtaken |= not wrong <= still
            for key in sorted(file.key for file in wrong):
                tally.lost.add(key)
        kept = {file.key: copy for file, copy in copies.items() if copy and file not in left_out}
        tally.size_bytes += sum(copy.size_bytes for copy in kept.values())
        return table_of([{"key": key, **copy._asdict()} for key, copy in kept.items()], layout.FILE_COLUMNS)

    def _in_room(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
        for batch in batches:
            self._place.require_room()
            yield pa.Table.from_batches([batch])


def _require_own(session: Session, place: Destination) -> None:
    """A nightly run that has lost its settings opens a new, empty installation."""
    origin = place.earlier and place.earlier.origin
    if origin and not (session.get(Project, origin) or session.get(User, origin)):
        raise ConflictError(
            f"{place.folder} holds a backup of another installation, which this would replace. "
            "Check READTRACE_DATA_DIR and READTRACE_DATABASE_URL, or name a new folder."
        )


def _write_part(path: Path, columns: pa.Schema, pieces: Iterable[pa.Table]) -> Part:
    path.unlink(missing_ok=True)
    rows, waiting, waiting_bytes = 0, [], 0
    with layout.create(path) as file:
        options = {"compression": "zstd", "use_dictionary": False, "write_statistics": False}
        with pq.ParquetWriter(file, columns, **options) as writer:
            for piece in pieces:
                waiting.append(piece)
                rows, waiting_bytes = rows + len(piece), waiting_bytes + piece.nbytes
                if waiting_bytes >= _ROW_GROUP_BYTES:
                    writer.write_table(pa.concat_tables(waiting))
                    waiting, waiting_bytes = [], 0
            if waiting:
                writer.write_table(pa.concat_tables(waiting))
        layout.make_durable(file)
    with path.open("rb") as written:
        return Part(rows=rows, sha256=hashlib.file_digest(written, "sha256").hexdigest())
