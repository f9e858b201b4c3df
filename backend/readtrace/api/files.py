import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from readtrace.core.errors import NotFoundError
from readtrace.core.storage import Storage


def stored_file(
    request: Request, storage: Storage, key: str, *, media_type: str, save_as: str | None = None
) -> Response:
    """A file from storage, with byte ranges, so that audio seeks and downloads resume."""
    with _unless_erased():
        size = storage.size(key)
    start, stop, status = 0, size, 200
    headers = {"accept-ranges": "bytes", "etag": f'"{key}"'}
    if save_as:
        headers["content-disposition"] = f'attachment; filename="{save_as}"'
    wanted = re.fullmatch(r"bytes=([0-9]{0,18})-([0-9]{0,18})", request.headers.get("range", ""))
    # A client that holds part of another file must not splice this one onto it.
    same = request.headers.get("if-range", headers["etag"]) == headers["etag"]
    if wanted and any(wanted.groups()) and same:
        first, last = wanted.groups()
        start = int(first) if first else max(size - int(last), 0)
        stop = min(int(last) + 1, size) if first and last else size
        if start >= stop:
            return Response(status_code=416, headers={"content-range": f"bytes */{size}"})
        status, headers["content-range"] = 206, f"bytes {start}-{stop - 1}/{size}"
    headers["content-length"] = str(stop - start)
    pieces = storage.stream(key, start, stop)
    with _unless_erased():
        begun = next(pieces, b"")  # now, while a failure can still be told
    if len(begun) == stop - start:
        return Response(begun, status, headers, media_type)
    return StreamingResponse(chain([begun], pieces), status, headers, media_type)


@contextmanager
def _unless_erased() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise NotFoundError("This file is no longer stored. Reload the page.") from None
