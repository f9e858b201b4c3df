"""Storage in a folder of this machine."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from readtrace.core.errors import OutageError
from readtrace.core.storage import PIECE_BYTES, Storage, StoredFile, erase_folder, sync_folder


class FolderStorage(Storage):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def put(self, key: str, content: bytes | Path) -> None:
        path = self.folder / key
        draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
        with self._writing(draft) as file:
            if isinstance(content, Path):
                with content.open("rb") as source:
                    shutil.copyfileobj(source, file, PIECE_BYTES)
            else:
                file.write(content)
            file.flush()
            _sync_file(file)
            file.close()
            draft.replace(path)
        self._sync_names([Path(key).parent])

    def put_unsynced(self, key: str, content: bytes) -> None:
        with self._writing(self.folder / key) as file:
            file.write(content)

    def sync(self, keys: Iterable[str]) -> None:
        folders = set()
        for key in keys:
            with _room(), (self.folder / key).open("rb+") as file:
                _sync_file(file)
            folders.add(Path(key).parent)
        self._sync_names(folders)

    def erase(self, keys: Iterable[str]) -> None:
        folders = set()
        for key in keys:
            with suppress(FileNotFoundError):
                (self.folder / key).unlink()
                folders.add((self.folder / key).parent)
        for folder in folders:
            with suppress(FileNotFoundError):
                sync_folder(folder)

    def erase_folder(self, key: str) -> None:
        erase_folder(self.folder / key)

    def get(self, key: str) -> bytes:
        with open(f"{self.folder}/{key}", "rb", buffering=0) as file:  # noqa: PTH123 - a Path costs as much
            return file.readall()

    def get_many(self, keys: Iterable[str]) -> Iterator[bytes]:
        return map(self.get, keys)

    def size(self, key: str) -> int:
        return (self.folder / key).stat().st_size

    def listing(self, folder: str | None = None) -> Iterator[StoredFile]:
        with (
            suppress(FileNotFoundError, NotADirectoryError),
            os.scandir(self.folder / (folder or "")) as entries,
        ):
            for entry in entries:
                key = f"{folder}/{entry.name}" if folder else entry.name
                if entry.is_dir():
                    yield from self.listing(key)
                    continue
                with suppress(FileNotFoundError):  # erased meanwhile
                    found = entry.stat()
                    yield StoredFile(key, found.st_size, datetime.fromtimestamp(found.st_mtime, UTC))

    def folders(self, folder: str) -> list[str]:
        return [path.name for path in (self.folder / folder).glob("*") if path.is_dir()]

    def stream(self, key: str, start: int, stop: int) -> Iterator[bytes]:
        with (self.folder / key).open("rb", buffering=0) as file:
            file.seek(start)
            while start < stop and (piece := file.read(min(PIECE_BYTES, stop - start))):
                start += len(piece)
                yield piece

    @contextmanager
    def _writing(self, path: Path) -> Iterator[BinaryIO]:
        """A file that is not written to the end is not left."""
        with _room():
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with path.open("wb") as file:
                    yield file
            except BaseException:
                path.unlink(missing_ok=True)
                raise

    def _sync_names(self, folders: Iterable[Path]) -> None:
        for holder in {each for folder in folders for each in (folder, *folder.parents)}:
            sync_folder(self.folder / holder)


@contextmanager
def _room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise OutageError(
            f"The server's disk has no room for a file ({error.strerror}). Make room in READTRACE_DATA_DIR."
        ) from error


def _sync_file(file: BinaryIO) -> None:
    os.fsync(file.fileno())
    # The next files then reuse these pages, rather than pushing the database out of memory.
    if hasattr(os, "posix_fadvise"):
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
