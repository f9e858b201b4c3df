"""Threads of their own for the slow parts of signing in, so that a flood takes none from uploads."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import TypeVar

from readtrace.core.errors import TooManyError

T = TypeVar("T")


class Turns:
    def __init__(self, *, threads: int, waiting: int) -> None:
        self._threads, self._places = ThreadPoolExecutor(threads), BoundedSemaphore(threads + waiting)

    async def run(self, work: Callable[[], T]) -> T:
        if not self._places.acquire(blocking=False):
            raise TooManyError("Many people are signing in just now. Try again in a few seconds.", 5)
        future = self._threads.submit(contextvars.copy_context().run, work)
        future.add_done_callback(lambda _: self._places.release())
        return await asyncio.wrap_future(future)


# A hash takes a core and 46 MiB. Strangers cannot fill the queue of those who have signed in before.
STRANGERS_HASHING, MEMBERS_HASHING = Turns(threads=1, waiting=100), Turns(threads=1, waiting=100)
PROVIDER_CALLS = Turns(threads=8, waiting=500)
