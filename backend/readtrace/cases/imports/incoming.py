"""Where an import's uploads wait. They are originals and identify, so they lie apart from stored images.

In a folder, each grows as one file and is read where it lies. S3 cannot append, so there each piece is
an object, and whoever reads them puts them together on its own disk.
"""

import os
import shutil
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from readtrace.cases.imports.models import Input
from readtrace.core.errors import TooLargeError
from readtrace.core.installation import Installation
from readtrace.core.scratch import scratch_folder
from readtrace.core.storage import erase_folder, sync_folder

INCOMING = "incoming"
# Uploads never take the last of the disk: recordings need it, and those cannot be made again.
SPARE_DISK_BYTES = 1 << 30

Tick = Callable[[], None]


class Incoming(Protocol):
    """The uploads of one import."""

    def make_room(self, size_bytes: int) -> None: ...

    def received(self, upload: Input) -> int: ...

    def add(self, upload: Input, offset: int, piece: bytes) -> int:
        """How much of it is there afterwards. A piece that leaves a gap is dropped."""
        ...

    def as_files(self, sizes: dict[str, int], tick: Tick = ...) -> AbstractContextManager[Path]:
        """A folder in which each of these whole uploads is a file, named by its id."""
        ...

    def erase(self, input_ids: Collection[str]) -> None: ...

    def erase_all_but(self, input_ids: Collection[str]) -> None: ...

    def erase_all(self) -> None: ...


def incoming_of(here: Installation, import_id: str) -> Incoming:
    return (_InPieces if here.settings.s3_url else _InFolder)(here, import_id)


def imports_with_uploads(here: Installation) -> list[str]:
    if here.settings.s3_url:
        return here.storage.folders(INCOMING)
    return [folder.name for folder in (here.settings.data_dir / INCOMING).glob("*")]


class _InFolder:
    def __init__(self, here: Installation, import_id: str) -> None:
        self._data_dir = here.settings.data_dir
        self._folder = self._data_dir / INCOMING / import_id

    def make_room(self, size_bytes: int) -> None:
        _require_room(self._data_dir, size_bytes)
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)

    def received(self, upload: Input) -> int:
        try:
            return (self._folder / upload.id).stat().st_size
        except FileNotFoundError:
            return 0

    def add(self, upload: Input, offset: int, piece: bytes) -> int:
        _require_room(self._data_dir, len(piece))
        path = self._folder / upload.id
        path.touch(mode=0o600)
        with path.open("rb+") as file:
            if offset <= file.seek(0, os.SEEK_END):
                file.seek(offset)
                file.write(piece)
            received = file.seek(0, os.SEEK_END)
            os.fsync(file.fileno())
        if received == upload.size_bytes:
            sync_folder(self._folder)
        return received

    @contextmanager
    def as_files(self, sizes: dict[str, int], tick: Tick = lambda: None) -> Iterator[Path]:
        yield self._folder

    def erase(self, input_ids: Collection[str]) -> None:
        for input_id in input_ids:
            (self._folder / input_id).unlink(missing_ok=True)

    def erase_all_but(self, input_ids: Collection[str]) -> None:
        self.erase([path.name for path in self._folder.glob("*") if path.name not in input_ids])

    def erase_all(self) -> None:
        erase_folder(self._folder)


class _Piece(NamedTuple):
    start: int
    stop: int
    key: str


class _InPieces:
    def __init__(self, here: Installation, import_id: str) -> None:
        self._here, self._storage, self._key = here, here.storage, f"{INCOMING}/{import_id}"
        self._copies: Path | None = None
        self._copied: dict[str, list[_Piece]] = {}

    def make_room(self, size_bytes: int) -> None:
        pass

    def received(self, upload: Input) -> int:
        return upload.received_bytes

    def add(self, upload: Input, offset: int, piece: bytes) -> int:
        stop = offset + len(piece)
        if not offset <= upload.received_bytes < stop:
            return upload.received_bytes
        # Named by both ends: a late, shorter piece must not replace one that has been counted.
        self._storage.put(f"{self._key}/{upload.id}/{offset}-{stop}", piece)
        return stop

    @contextmanager
    def as_files(self, sizes: dict[str, int], tick: Tick = lambda: None) -> Iterator[Path]:
        found = self._pieces(f"{self._key}/{next(iter(sizes))}" if len(sizes) == 1 else self._key)
        # One that lacks a piece is left out, and so is refused by name like any file that is gone.
        whole = {id_: found[id_] for id_, size in sizes.items() if _reach(found[id_]) == size}
        with scratch_folder(self._here.settings) as folder:
            _require_room(folder, sum(sizes.values()))
            contents = self._storage.get_many(piece.key for pieces in whole.values() for piece in pieces)
            for input_id, pieces in whole.items():
                with (folder / input_id).open("wb") as file:
                    for piece in pieces:
                        tick()
                        file.seek(piece.start)
                        file.write(next(contents))
            self._copies, self._copied = folder, whole
            yield folder

    def erase(self, input_ids: Collection[str]) -> None:
        keys: list[str] = []
        for input_id in input_ids:
            if self._copies and input_id in self._copied:
                (self._copies / input_id).unlink(missing_ok=True)
                keys += (piece.key for piece in self._copied.pop(input_id))
            else:
                self._storage.erase_folder(f"{self._key}/{input_id}")
        self._storage.erase(keys)

    def erase_all_but(self, input_ids: Collection[str]) -> None:
        others = (pieces for id_, pieces in self._pieces(self._key).items() if id_ not in input_ids)
        self._storage.erase(piece.key for pieces in others for piece in pieces)

    def erase_all(self) -> None:
        self._storage.erase_folder(self._key)

    def _pieces(self, folder: str) -> defaultdict[str, list[_Piece]]:
        found = defaultdict(list)
        for file in self._storage.listing(folder):
            *_, input_id, ends = file.key.split("/")
            start, stop = map(int, ends.split("-"))
            found[input_id].append(_Piece(start, stop, file.key))
        return found


def _reach(pieces: list[_Piece]) -> int:
    """How far they go without a gap."""
    reach = 0
    for piece in sorted(pieces):
        if piece.start <= reach:
            reach = max(reach, piece.stop)
    return reach


def _require_room(folder: Path, size_bytes: int) -> None:
    if size_bytes > shutil.disk_usage(folder).free - SPARE_DISK_BYTES:
        raise TooLargeError("The server's disk has no room for this. Import it in parts, or ask for more.")
