"""Requests to an installation. One that can safely be made twice outlasts a short outage."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import httpx2
from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")

RETRY_AFTER_S = (0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0)
_LONGEST_WAIT_S = 120
_MAY_PASS = (None, 408, 429, 502, 503, 504)


class ClientError(Exception):
    """`status` is that of the server's refusal, and None if there was none."""

    def __init__(self, message: str, status: int | None = None, *, _wait_s: float = 0) -> None:
        super().__init__(message)
        self.status, self._wait_s = status, _wait_s


class Connection:
    def __init__(self, url: str, token: str) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise ClientError(f"{url!r} is not an address like https://readtrace.example.org.")
        self._http = httpx2.Client(
            base_url=f"{url.rstrip('/')}/api/v1",
            headers={"authorization": f"Bearer {token.strip()}"},
            timeout=httpx2.Timeout(300, connect=15),
        )

    def close(self) -> None:
        self._http.close()

    def call(self, shape: type[T], method: str, path: str, *, once: bool = False, **options: Any) -> T:
        if "content" in options:
            options["headers"] = {"content-type": "application/octet-stream"}
        response = self._insist(lambda: _checked(self._http.request(method, path, **options)), once=once)
        try:
            return TypeAdapter(shape).validate_json(response.content)
        except ValidationError:
            raise ClientError(f"{self._http.base_url} did not answer as readtrace does.") from None

    def download(self, path: str, target: Path, *, size: int, sha256: str) -> None:
        """It goes on where it broke off, in a later run too. `target` appears only if it is right."""
        part = target.with_name(f"{target.name}.{sha256[:12]}.part")  # so that it resumes no other file
        with part.open("a+b") as file:

            def more() -> None:
                start = file.tell()
                with self._http.stream("GET", path, headers={"range": f"bytes={start}-"}) as response:
                    if _checked(response).status_code == 200:  # a proxy may ignore the range
                        file.truncate(file.seek(0))
                    try:
                        file.writelines(response.iter_bytes())
                    except httpx2.TransportError:
                        if file.tell() <= start:  # only breaks that bring nothing use up the tries
                            raise
                if file.tell() <= start:
                    raise ClientError(f"The download ended at byte {file.tell():,} of {size:,}.")

            while file.tell() < size:
                self._insist(more, once=False)
            file.seek(0)
            found = hashlib.file_digest(file, "sha256").hexdigest()
        if found != sha256:
            part.unlink()
            raise ClientError("The download does not have the release's checksum, and is deleted. Try again.")
        part.replace(target)

    def _insist(self, attempt: Callable[[], T], *, once: bool) -> T:
        waits = iter(RETRY_AFTER_S)
        while True:
            try:
                return attempt()
            except httpx2.TransportError as cause:
                error = ClientError(f"No answer from {self._http.base_url}: {cause}")
            except ClientError as refusal:
                error = refusal
            # After a 429 nothing has been done, so any request can be made again.
            may_pass = error.status == 429 if once else error.status in _MAY_PASS
            if not may_pass or error._wait_s > _LONGEST_WAIT_S or (wait_s := next(waits, None)) is None:
                raise error
            time.sleep(max(wait_s, error._wait_s))


def _checked(response: httpx2.Response) -> httpx2.Response:
    if response.is_success:
        return response
    response.read()
    is_ours = response.headers.get("content-type") == "application/json"
    detail = response.json().get("detail") if is_ours else None
    status, wait = response.status_code, response.headers.get("retry-after", "")
    message = detail or f"{response.url} answered {status}."
    raise ClientError(message, status, _wait_s=float(wait) if wait.isdecimal() else 0)
