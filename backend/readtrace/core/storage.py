"""Files by key. Keys are made of identifiers that readtrace generated, never of users' text."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from obstore.store import LocalStore


class StoredFile(NamedTuple):
    key: str
    size_bytes: int
    stored_at: datetime


class Storage:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store = LocalStore(folder, mkdir=True)

    def put(self, key: str, content: bytes | Path) -> None:
        """Store a file whole and durably: the caller may then drop its only other copy."""
        self._store.put(key, content)
        self.sync([key])

    def put_unsynced(self, key: str, content: bytes) -> None:
        """For many files at once. Nothing may refer to this one until `sync` has returned for it."""
        path = self.folder / key
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def sync(self, keys: Iterable[str]) -> None:
        folders: set[Path] = set()
        for key in keys:
            with (self.folder / key).open("rb+") as file:
                os.fsync(file.fileno())
                # The next batch then reuses these pages, rather than pushing the database out of memory.
                if hasattr(os, "posix_fadvise"):
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            folders.add(Path(key).parent)
        for folder in folders.union(*(folder.parents for folder in folders)):
            sync_folder(self.folder / folder)

    def erase(self, keys: Iterable[str]) -> None:
        """Durably, so that a power cut brings none back. They need not exist."""
        folders = set()
        for key in keys:
            with suppress(FileNotFoundError):
                (self.folder / key).unlink()
                folders.add((self.folder / key).parent)
        for folder in folders:
            sync_folder(folder)

    def erase_folder(self, key: str) -> None:
        erase_folder(self.folder / key)

    def get(self, key: str) -> bytes:
        return bytes(self._store.get(key).bytes())

    def get_many(self, keys: Iterable[str]) -> Iterator[bytes]:
        """In order, and each only when it is asked for. A small file costs a fraction of what `get` does."""
        for key in keys:
            with open(f"{self.folder}/{key}", "rb", buffering=0) as file:  # noqa: PTH123 - a Path costs as much
                yield file.readall()

    def size(self, key: str) -> int:
        return self._store.head(key)["size"]

    def listing(self, folder: str | None = None) -> Iterator[StoredFile]:
        """Every file, or those under a folder, in no stated order."""
        for page in self._store.list(folder, chunk_size=1000):
            yield from (StoredFile(file["path"], file["size"], file["last_modified"]) for file in page)

    def stream(self, key: str, start: int, stop: int) -> Iterator[bytes]:
        for piece in self._store.get(key, options={"range": (start, stop)}).stream(min_chunk_size=1 << 18):
            yield bytes(piece)


def sync_folder(folder: Path) -> None:
    """Make the names in it durable. Windows cannot open folders."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def erase_folder(folder: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)
        sync_folder(folder.parent)
