"""Bringing stored files into a backup's folder, and remembering on disk which are there."""

import hashlib
import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from readtrace.core.storage import Storage, sync_folder
from readtrace.upkeep.files import AT_ONCE, NamedFile, pieces_of
from readtrace.upkeep.layout import FILES, SHA256, content_name, create, make_durable


class Copy(NamedTuple):
    sha256: str
    size_bytes: int


class Copier:
    def __init__(self, storage: Storage, folder: Path, ledger: Path) -> None:
        self._storage, self._folder = storage, folder
        self._threads = ThreadPoolExecutor(AT_ONCE)
        self._shelves: set[str] = set()
        create(ledger).close()
        # Without locks, which a network disk may lack. `turn` is the latest in which it was wanted.
        self._ledger = sqlite3.connect(f"{ledger.as_uri()}?nolock=1", uri=True)
        self._ledger.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
            "CREATE TABLE held (sha256 TEXT PRIMARY KEY, size_bytes INTEGER, turn INTEGER) WITHOUT ROWID"
        )

    def fetch(self, files: list[NamedFile], turn: int) -> dict[NamedFile, Copy | None]:
        """What the backup now holds for each: None if it is missing, and other content if it has changed."""
        held = self._held({file.sha256 for file in files})
        alike = defaultdict(list)
        for file in files:
            if file.sha256 not in held:
                alike[file.sha256].append(file)
        copies: dict[NamedFile, Copy | None] = {}
        for own in self._threads.map(self._fetch_any, alike.values()):
            copies |= own
        copies |= {file: held[file.sha256] for file in files if file.sha256 in held}
        rows = sorted((*copy, turn) for copy in copies.values() if copy)
        self._ledger.executemany("INSERT OR REPLACE INTO held VALUES (?, ?, ?)", rows)
        return copies

    def sync(self) -> None:
        for shelf in self._shelves:
            sync_folder(self._folder / FILES / shelf)
        sync_folder(self._folder / FILES)

    def erase_others(self, turn: int) -> None:
        """What this turn did not want. Only once no manifest names it."""
        wanted = "SELECT 1 FROM held WHERE sha256 = ? AND turn = ?"
        for shelf in (self._folder / FILES).glob("[0-9a-f][0-9a-f]"):
            with os.scandir(shelf) as entries:
                for entry in entries:
                    is_ours = re.match(SHA256, entry.name)
                    if is_ours and not self._ledger.execute(wanted, (entry.name, turn)).fetchone():
                        (shelf / entry.name).unlink()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._ledger.close()

    def _held(self, sums: set[str]) -> dict[str, Copy]:
        found = f"SELECT sha256, size_bytes FROM held WHERE sha256 IN ({', '.join('?' * len(sums))})"
        return {row[0]: Copy(*row) for row in self._ledger.execute(found, list(sums))}

    def _fetch_any(self, alike: list[NamedFile]) -> dict[NamedFile, Copy | None]:
        """Their rows give one checksum, so one sound file serves for all."""
        copies = {}
        for file in alike:
            copies[file] = copy = self._kept(file.sha256) or self._copy(file)
            if copy and copy.sha256 == file.sha256:
                return dict.fromkeys(alike, copy)
        return copies

    def _kept(self, sha256: str) -> Copy | None:
        """An earlier run's copy. It is read again, or one that has rotted would be carried on for ever."""
        path = self._folder / content_name(sha256)
        if not re.fullmatch(SHA256, sha256) or path.is_symlink() or not path.is_file():
            return None
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
                return None
            with suppress(OSError):  # Windows syncs only what is open for writing
                os.fsync(file.fileno())  # that run may have been killed before it did
            self._shelves.add(sha256[:2])
            return Copy(sha256, file.tell())

    def _copy(self, file: NamedFile) -> Copy | None:
        name = hashlib.sha256(file.key.encode()).hexdigest()
        draft = self._place(name).with_suffix(".partial")
        draft.unlink(missing_ok=True)
        try:
            copy = _write(draft, pieces_of(self._storage, file))
        except FileNotFoundError:
            draft.unlink()  # which fails if it is the backup's folder that has gone
            return None
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
        draft.replace(self._place(copy.sha256))
        return copy

    def _place(self, sha256: str) -> Path:
        path = self._folder / content_name(sha256)
        if sha256[:2] not in self._shelves:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            self._shelves.add(sha256[:2])
        return path


def _write(path: Path, pieces: Iterable[bytes]) -> Copy:
    digest = hashlib.sha256()
    with create(path) as file:
        for piece in pieces:
            digest.update(piece)
            file.write(piece)
        make_durable(file)
        return Copy(digest.hexdigest(), file.tell())
