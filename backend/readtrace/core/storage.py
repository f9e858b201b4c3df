"""Files by key. Keys are made of identifiers that readtrace generated, never of users' text."""

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

PIECE_BYTES = 1 << 18


class StoredFile(NamedTuple):
    key: str
    size_bytes: int
    stored_at: datetime


class Storage(ABC):
    """A missing key is `FileNotFoundError`. A store that is full or cut off is `UnavailableError`."""

    def check(self) -> None:  # noqa: B027 - a folder has no one to ask
        """One cheap request, which fails if the store cannot be reached or refuses the keys."""

    @abstractmethod
    def put(self, key: str, content: bytes | Path) -> None:
        """Store a file whole and durably, or not at all: the caller may then drop its only other copy."""

    @abstractmethod
    def put_unsynced(self, key: str, content: bytes) -> None:
        """For many files at once. Nothing may refer to this one until `sync` has returned for it."""

    @abstractmethod
    def sync(self, keys: Iterable[str]) -> None: ...

    @abstractmethod
    def erase(self, keys: Iterable[str]) -> None:
        """Durably, so that a power cut brings none back. They need not exist."""

    @abstractmethod
    def erase_folder(self, key: str) -> None: ...

    @abstractmethod
    def get(self, key: str) -> bytes: ...

    @abstractmethod
    def get_many(self, keys: Iterable[str]) -> Iterator[bytes]:
        """In order, and at most a few ahead of the one that is asked for."""

    @abstractmethod
    def size(self, key: str) -> int: ...

    @abstractmethod
    def listing(self, folder: str | None = None) -> Iterator[StoredFile]:
        """Every file, or those under a folder, in no stated order."""

    @abstractmethod
    def folders(self, folder: str) -> list[str]:
        """The names of those directly in it, however many files they hold. Some may be empty."""

    @abstractmethod
    def stream(self, key: str, start: int, stop: int) -> Iterator[bytes]:
        """A stretch of a file, in small pieces, however slowly they are taken."""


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
