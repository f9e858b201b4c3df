"""Reading a backup, which may be damaged, cut short, or made by somebody who means harm."""

import hashlib
import json
import re
import stat
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import ValidationError
from sqlalchemy import Table

from readtrace.core.errors import InvalidError
from readtrace.core.json_lines import quote
from readtrace.upkeep import layout, schema
from readtrace.upkeep.files import AT_ONCE, is_safe
from readtrace.upkeep.layout import MANIFEST, Manifest, Part
from readtrace.upkeep.rows import WIDE_ROWS, arrow_schema

_MANIFEST_BYTES = 1 << 20


class DamagedError(InvalidError):
    def __init__(self, name: str, how: str) -> None:
        super().__init__(f"This backup cannot be used: {name} {how}. Nothing was changed. Try another copy.")


class Listed(NamedTuple):
    key: str
    sha256: str
    size_bytes: int


def read_manifest(folder: Path) -> Manifest:
    _require_plain(folder, MANIFEST, stat.S_ISREG)
    try:
        with (folder / MANIFEST).open("rb") as file:
            document = json.loads(file.read(_MANIFEST_BYTES))
        if document["format"] > layout.FORMAT:
            raise _newer(document.get("readtrace"))
        manifest = Manifest.model_validate(document)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise DamagedError(MANIFEST, f"has no valid {quote(field)}") from None
    except (ValueError, TypeError, KeyError, RecursionError):
        raise DamagedError(MANIFEST, "is cut short, or is not a backup's") from None
    if manifest.revision not in schema.revisions():
        raise _newer(manifest.readtrace)
    return manifest


def _newer(version: object) -> InvalidError:
    return InvalidError(f"This backup was made by a newer readtrace, {quote(version)}. Upgrade this one.")


class Source:
    def __init__(self, path: Path) -> None:
        self.folder = folder = path.expanduser()
        if not folder.is_dir():
            how = "is a file: unpack it, or name its folder" if folder.exists() else "does not exist"
            raise InvalidError(f"A backup is a folder, and {folder} {how}.")
        if not (folder / MANIFEST).exists():
            is_begun = (folder / layout.MARKER).exists()
            what = "a backup that was never finished" if is_begun else "not a backup"
            raise InvalidError(f"{folder} is {what}: it has no {MANIFEST}.")
        self.manifest = read_manifest(folder)
        self.schema = schema.schema_at(self.manifest.revision)
        self._list = f"{self.manifest.moment}/{layout.FILE_LIST}"
        self._plain_folders: set[str] = set()

    def verify(self, progress: Callable[[int], None]) -> None:
        """Reads every byte."""
        if differing := sorted(self.schema.tables.keys() ^ self.manifest.tables.keys()):
            raise DamagedError(MANIFEST, f"and its revision differ in the table {differing[0]}")
        for name, part in self.manifest.tables.items():
            self._verify(layout.table_name(self.manifest.moment, name), part.sha256)
        self._verify(self._list, self.manifest.files.sha256)
        done = 0
        with ThreadPoolExecutor(AT_ONCE) as threads:
            for page in self.files():
                progress(done := done + len(list(threads.map(self._verify_listed, page))))

    def files(self) -> Iterator[list[Listed]]:
        for batch in self._batches(self._list, self.manifest.files, layout.FILE_COLUMNS):
            page = [Listed(**row) for row in batch.to_pylist()]
            for file in page:
                if None in file or not is_safe(file.key) or not re.fullmatch(layout.SHA256, file.sha256):
                    raise DamagedError(self._list, f"names {quote(file.key)}, which is no file's key")
            yield page

    def path_of(self, file: Listed) -> Path:
        return self.folder / layout.content_name(file.sha256)

    def rows(self, table: Table) -> Iterator[pa.RecordBatch]:
        name = layout.table_name(self.manifest.moment, table.name)
        ids = [column.name for column in table.columns if getattr(column.type, "length", None) == 32]
        for batch in self._batches(name, self.manifest.tables[table.name], arrow_schema(table)):
            for column in ids:  # folders in storage are named by them
                if pc.any(pc.match_substring_regex(batch[column], r"[/\\]|^\.*$")).as_py():
                    raise DamagedError(name, f"has a path in its column {column}")
            yield batch

    def _batches(self, name: str, part: Part, columns: pa.Schema) -> Iterator[pa.RecordBatch]:
        try:
            with (self.folder / name).open("rb") as opened, pq.ParquetFile(opened, pre_buffer=False) as file:
                types = {column.name: column.type for column in file.schema_arrow}
                if types != {each.name: each.type for each in columns} or file.metadata.num_rows != part.rows:
                    raise DamagedError(name, "has other columns or rows than it should")
                for group in range(file.num_row_groups):  # or all that has been read would be kept
                    for batch in file.iter_batches(5 * WIDE_ROWS, [group], columns.names, use_threads=False):
                        batch.validate(full=True)
                        yield batch
        except (pa.ArrowException, OSError):
            raise DamagedError(name, "cannot be read as Parquet") from None

    def _verify_listed(self, file: Listed) -> None:
        name = layout.content_name(file.sha256)
        if self._verify(name, file.sha256, f"{name}, which holds {file.key},") != file.size_bytes:
            raise DamagedError(self._list, f"gives the wrong size for {file.key}")

    def _verify(self, name: str, sha256: str, shown: str | None = None) -> int:
        """Its size."""
        parts = name.split("/")
        for folder in ("/".join(parts[:count]) for count in range(1, len(parts))):
            if folder not in self._plain_folders:
                _require_plain(self.folder, folder, stat.S_ISDIR)
                self._plain_folders.add(folder)
        _require_plain(self.folder, name, stat.S_ISREG, shown)
        with (self.folder / name).open("rb", buffering=0) as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
                raise DamagedError(shown or name, "does not have its checksum")
            return file.tell()


def _require_plain(
    folder: Path, name: str, is_right: Callable[[int], bool], shown: str | None = None
) -> None:
    try:
        mode = (folder / name).lstat().st_mode
    except FileNotFoundError:
        raise DamagedError(shown or name, "is missing") from None
    if not is_right(mode):
        raise DamagedError(shown or name, "is a link" if stat.S_ISLNK(mode) else "is of the wrong kind")
