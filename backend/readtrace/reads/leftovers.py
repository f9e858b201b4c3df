"""What attempts at sealing stored that did not become the record."""

import re

from readtrace.core.installation import Installation
from readtrace.reads.models import Read

_DRAFT = re.compile(r"\.\w+\.partial$")  # a folder's file, if its writer was killed


def erase_leftovers(installation: Installation, read_id: str) -> None:
    """Two attempts differ if a chunk came between them. Until the read is sealed, either may still win."""
    with installation.db.read() as session:
        read = session.get(Read, read_id)
    if read and read.files:
        stored = (file.key for file in installation.storage.listing(f"reads/{read_id}"))
        named = {key: _DRAFT.sub("", key.partition("-")[2]) for key in stored}
        installation.storage.erase(
            key for key, name in named.items() if name in read.files and key != read.file_key(name)
        )
