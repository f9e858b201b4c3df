"""Folders that a process works in. They may hold what must be erased, so none long outlasts its process.

They lie in the data folder, since the system's temporary folder may be small or held in memory.
"""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from readtrace.core.settings import Settings
from readtrace.core.storage import erase_folder


@contextmanager
def scratch_folder(settings: Settings) -> Iterator[Path]:
    erase_abandoned(settings)
    folder = settings.data_dir / "building" / secrets.token_hex(16)
    with _held_then_erased(folder):
        folder.mkdir(mode=0o700)
        yield folder


def erase_abandoned(settings: Settings) -> None:
    """Those of killed processes. Their jobs may have gone on elsewhere, out of reach of this disk."""
    for folder in list(filter(Path.is_dir, settings.data_dir.glob("building/*"))):
        with suppress(Timeout), _held_then_erased(folder):
            pass


@contextmanager
def _held_then_erased(folder: Path) -> Iterator[None]:
    path = folder.with_name(f"{folder.name}.lock")
    lock = FileLock(path, blocking=False)
    lock.acquire()
    with ExitStack() as afterwards:
        afterwards.callback(path.unlink, missing_ok=True)
        afterwards.callback(lock.release)
        afterwards.callback(erase_folder, folder)
        yield
