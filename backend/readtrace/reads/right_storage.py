"""Sealing deletes a read's chunks, so its files must not go to a disk that no other process sees."""

from weakref import WeakSet

from sqlalchemy import select

from readtrace.cases.holds import DISCARDED
from readtrace.cases.models import Image
from readtrace.core.errors import UnavailableError
from readtrace.core.installation import Installation
from readtrace.core.storage import Storage

_confirmed: WeakSet[Storage] = WeakSet()


def require_right_storage(installation: Installation) -> None:
    storage = installation.storage
    if storage in _confirmed:
        return
    with installation.db.read() as session:
        if not session.scalar(select(Image.id).where(Image.hold.is_distinct_from(DISCARDED)).limit(1)):
            return
    if not storage.folders("images"):
        raise UnavailableError(
            "A worker's storage holds none of this installation's images, so it sealed nothing. Give every "
            "process the same READTRACE_S3_URL, or the same shared READTRACE_DATA_DIR."
        )
    _confirmed.add(storage)
