"""The folder that a backup is written to. Whatever happens, an earlier backup in it stays whole."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from readtrace.core.clutter import is_clutter
from readtrace.core.errors import ConflictError, InvalidError, UnavailableError
from readtrace.core.storage import erase_folder, sync_folder
from readtrace.upkeep.layout import FILES, MANIFEST, MARKER, MOMENT, Manifest, create, make_durable
from readtrace.upkeep.source import read_manifest

SPARE_BYTES = 256 << 20
_ON_A_NEW_DISK = ("lost+found", "System Volume Information", "$RECYCLE.BIN")
_NOTE = f"""This folder is a backup of readtrace. It is whole only if it has a {MANIFEST}.
`readtrace restore FOLDER` brings it back. It holds voices, images and secrets, unencrypted.
"""


class Destination:
    def __init__(self, folder: Path, data_dir: Path) -> None:
        self.folder = folder
        self.earlier = read_manifest(folder) if (folder / MANIFEST).exists() else None
        self.moment = f"{MOMENT}{secrets.token_hex(8)}"
        self._shares_disk = folder.stat().st_dev == data_dir.stat().st_dev

    def require_room(self) -> None:
        if self._shares_disk and shutil.disk_usage(self.folder).free < SPARE_BYTES:
            raise UnavailableError(
                f"{self.folder} is on the data folder's disk, and recordings need the room that is left. "
                "Delete what was written, unless it holds an earlier backup, and back up to another disk."
            )

    def commit(self, manifest: Manifest) -> None:
        draft = self.folder / self.moment / MANIFEST
        with create(draft) as file:
            file.write(manifest.model_dump_json(indent=2).encode())
            make_durable(file)
        for folder in (draft.parent / "tables", draft.parent, self.folder, self.folder.parent):
            with suppress(PermissionError):  # the last may be closed to this user
                sync_folder(folder)
        draft.replace(self.folder / MANIFEST)
        sync_folder(self.folder)

    def erase_other_moments(self) -> None:
        """By what the disk says, since a commit may be interrupted at any point."""
        kept = read_manifest(self.folder).moment if (self.folder / MANIFEST).exists() else None
        for path in self.folder.glob(f"{MOMENT}{'[0-9a-f]' * 16}"):
            if path.name != kept:
                erase_folder(path)


@contextmanager
def destination(path: Path, data_dir: Path) -> Iterator[Destination]:
    folder = path.expanduser().resolve()
    _require_usable(folder, data_dir.resolve())
    lock = FileLock(folder / ".lock", blocking=False, mode=0o600)
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with suppress(PermissionError):  # a mounted disk's own folder; all that is inside is private anyway
            folder.chmod(0o700)
        with suppress(FileExistsError), create(folder / MARKER) as file:
            file.write(_NOTE.encode())
        lock.acquire()
    except Timeout:
        raise ConflictError(f"Another backup is being written to {folder}. Wait for it.") from None
    except OSError as error:
        raise UnavailableError(f"Cannot write to {folder}: {error.strerror}.") from None
    try:
        place = Destination(folder, data_dir)
        place.erase_other_moments()
        try:
            for name in (FILES, place.moment, f"{place.moment}/tables"):
                (folder / name).mkdir(mode=0o700, exist_ok=True)
            yield place
        finally:
            place.erase_other_moments()
    finally:
        lock.release()


def _require_usable(folder: Path, data_dir: Path) -> None:
    if folder.is_relative_to(data_dir):
        raise InvalidError(
            f"{folder} is in the data folder, {data_dir}, and would be lost with it. Name a folder elsewhere."
        )
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ConflictError(f"{folder} is a file, and a backup is a folder. Name a new one.")
    if (folder / MARKER).exists():
        if link := next(filter(Path.is_symlink, (folder / FILES, *folder.glob(f"{FILES}/*"))), None):
            raise ConflictError(f"{link} is a link, which a restore would refuse. Name a new folder.")
    elif any(not is_clutter(path.name) and path.name not in _ON_A_NEW_DISK for path in folder.iterdir()):
        raise ConflictError(
            f"{folder} is neither empty nor a backup. Name a new folder, such as {folder / 'readtrace'}."
        )
