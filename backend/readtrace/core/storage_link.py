"""The way to an S3 server: who we are, how long we wait, and what its failures mean."""

import asyncio
import os
import re
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import ClassVar
from urllib.parse import urlsplit

from obstore.exceptions import BaseError
from obstore.store import S3Store

from readtrace.core.errors import OutageError, UnavailableError
from readtrace.core.settings import Settings

SILENCE_S = 10.0  # of the server, before a request is given up
_SENDING_S = 300.0  # for one part of a large file
_TURN_S = 0.5

_KEYS = "READTRACE_S3_ACCESS_KEY and READTRACE_S3_SECRET_KEY"
_ADVICE = {
    "NoSuchBucket": "Make the bucket, or correct READTRACE_S3_URL.",
    "InvalidAccessKeyId": "Check READTRACE_S3_ACCESS_KEY.",
    "SignatureDoesNotMatch": "Check READTRACE_S3_SECRET_KEY.",
    "AuthorizationHeaderMalformed": "Check READTRACE_S3_REGION.",
    "RequestTimeTooSkewed": "Set this machine's clock.",
    "AccessDenied": f"Check {_KEYS}, and that they may list, read, write and delete in the bucket.",
}


class RefusedError(UnavailableError):
    """The server answered, and waiting will not change its answer."""


class Link:
    _first_user: ClassVar[int | None] = None

    def __init__(self, settings: Settings) -> None:
        self._quick = _store(settings, silence_s=SILENCE_S, retries=4)
        self._patient = _store(settings, silence_s=_SENDING_S, retries=10)
        self._is_cut, self._turn = False, threading.Lock()

    def check(self) -> None:
        with self.asking():
            self._probe()

    @contextmanager
    def asking(self) -> Iterator[S3Store]:
        self.require_reachable()
        with self._explained():
            yield self._quick

    def send(self, upload: Callable[[S3Store], Coroutine[None, None, object]]) -> None:
        """A server is silent while it is sent a large body, so small requests tell whether it is there."""

        async def watched() -> None:
            sending = asyncio.create_task(upload(self._patient))
            while not (await asyncio.wait([sending], timeout=SILENCE_S / 2))[0]:
                await asyncio.to_thread(self._probe)
            sending.result()

        with self.asking():
            asyncio.run(watched())

    def require_reachable(self) -> None:
        """While the server is cut off, one thread at a time waits for it. Recordings need the others."""
        Link._first_user = Link._first_user or os.getpid()
        if Link._first_user != os.getpid():  # obstore's threads stayed in the parent, so it would hang
            raise RuntimeError("Storage was used before a fork. Leave it to the children.")
        if not self._is_cut:
            return
        if not self._turn.acquire(timeout=_TURN_S):
            raise _cut_off("it has stopped answering")
        try:
            if self._is_cut:
                with self._explained():
                    self._probe()
                self._is_cut = False
        finally:
            self._turn.release()

    def _probe(self) -> None:
        self._quick.list_with_delimiter("nothing")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """The library's message is dropped: it quotes the server's answer, which may quote the key."""
        try:
            yield
        except (BaseError, OSError) as error:
            said = str(error)
            code = found[1] if (found := re.search(r"<Code>(\w{1,60})</Code>", said)) else None
            status = found[1] if (found := re.search(r"status code: (\d{3})", said)) else None
            if isinstance(error, FileNotFoundError) and code != "NoSuchBucket":
                raise FileNotFoundError(said.partition(":")[0]) from None
            if (status and status < "500" and status not in ("408", "429")) or "redirect" in said:
                advice = _ADVICE.get(code or "", f"Check READTRACE_S3_URL, READTRACE_S3_REGION, {_KEYS}.")
                raise RefusedError(
                    f"The file store refused ({code or status or 'moved'}). {advice}"
                ) from None
            self._is_cut = True
            raise _cut_off(f"it answered {code or status}" if status else _cause(said)) from None


def _cut_off(cause: str) -> OutageError:
    return OutageError(f"The file store cannot be reached at present ({cause}).")


def _cause(said: str) -> str:
    signs = {
        "Certificate": "its certificate is not trusted",
        "dns error": "its name is unknown",
        "ConnectionRefused": "the connection was refused",
        "TimedOut": "it did not answer in time",
    }
    return next((cause for sign, cause in signs.items() if sign in said), "the connection failed")


def _store(settings: Settings, *, silence_s: float, retries: int) -> S3Store:
    if not (settings.s3_access_key and settings.s3_secret_key):  # obstore would ask a metadata address
        raise RefusedError(f"The file store needs {_KEYS}.")
    url = urlsplit(str(settings.s3_url))
    bucket, _, prefix = url.path.strip("/").partition("/")
    # obstore lets AWS_* variables, meant for other programs, override the address and add to the keys.
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("AWS_")}
    try:
        return S3Store(
            bucket,
            prefix=prefix or None,
            endpoint=f"{url.scheme}://{url.netloc}",
            region=settings.s3_region,
            access_key_id=settings.s3_access_key.get_secret_value(),
            secret_access_key=settings.s3_secret_key.get_secret_value(),
            client_options={
                "allow_http": url.scheme == "http",
                "connect_timeout": timedelta(seconds=3),
                "read_timeout": timedelta(seconds=silence_s),
                "timeout": timedelta(hours=1),
            },
            retry_config={
                "max_retries": retries,
                "retry_timeout": timedelta(seconds=silence_s / 2),
                "backoff": {
                    "init_backoff": timedelta(seconds=0.05),
                    "max_backoff": timedelta(seconds=retries / 8),
                    "base": 3,
                },
            },
        )
    finally:
        os.environ.update(hidden)
