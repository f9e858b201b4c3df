"""Storage in a bucket of an S3-compatible server."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import structlog

from readtrace.core.errors import UnavailableError
from readtrace.core.settings import Settings
from readtrace.core.storage import PIECE_BYTES, Storage, StoredFile
from readtrace.core.storage_link import Link, RefusedError

AT_ONCE = 16  # round trips in flight for one caller
_PART_BYTES, _MOST_PARTS = 8 << 20, 10_000  # the second is S3's limit
_SMALL_BYTES = 1 << 18
_RANGE_BYTES = 1 << 20  # what a slow reader of an image or a recording holds in memory
_PAGE = 1000


class S3Storage(Storage):
    def __init__(self, settings: Settings) -> None:
        self._link = Link(settings)
        self._threads = ThreadPoolExecutor(AT_ONCE, thread_name_prefix="storage")
        self._room = threading.Semaphore(AT_ONCE)
        self._unsynced: dict[str, Future[None]] = {}

    def check(self) -> None:
        self._link.check()

    def put(self, key: str, content: bytes | Path) -> None:
        size = content.stat().st_size if isinstance(content, Path) else len(content)
        if size <= _SMALL_BYTES:
            with self._link.asking() as store:
                store.put(key, content)
            return
        part_bytes = max(_PART_BYTES, size // _MOST_PARTS + 1)
        self._link.send(
            lambda store: store.put_async(
                key, content, use_multipart=size > part_bytes, chunk_size=part_bytes, max_concurrency=4
            )
        )

    def put_unsynced(self, key: str, content: bytes) -> None:
        self._link.require_reachable()
        self._room.acquire()
        self._unsynced[key] = future = self._threads.submit(self.put, key, content)
        future.add_done_callback(lambda _: self._room.release())

    def sync(self, keys: Iterable[str]) -> None:
        for future in self._settled(keys):
            future.result()

    def erase(self, keys: Iterable[str]) -> None:
        keys = iter(keys)
        while page := list(islice(keys, _PAGE)):
            self._settled(page)
            with self._link.asking() as store:
                store.delete(page)

    def erase_folder(self, key: str) -> None:
        self._settled(each for each in list(self._unsynced) if each.startswith(f"{key}/"))
        self.erase(file.key for file in self.listing(key))

    def get(self, key: str) -> bytes:
        with self._link.asking() as store:
            return bytes(store.get(key).bytes())

    def get_many(self, keys: Iterable[str]) -> Iterator[bytes]:
        ahead: deque[Future[bytes]] = deque()
        try:
            for key in keys:
                ahead.append(self._threads.submit(self.get, key))
                if len(ahead) == AT_ONCE:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()
        finally:
            for future in ahead:
                future.cancel()

    def size(self, key: str) -> int:
        with self._link.asking() as store:
            return store.head(key)["size"]

    def listing(self, folder: str | None = None) -> Iterator[StoredFile]:
        pages = None
        while True:
            with self._link.asking() as store:
                pages = pages or iter(store.list(folder, chunk_size=_PAGE))
                page = next(pages, None)
            if page is None:
                return
            yield from (StoredFile(file["path"], file["size"], file["last_modified"]) for file in page)

    def folders(self, folder: str) -> list[str]:
        with self._link.asking() as store:
            return [key.rpartition("/")[2] for key in store.list_with_delimiter(folder)["common_prefixes"]]

    def stream(self, key: str, start: int, stop: int) -> Iterator[bytes]:
        """A request for each range, so that no connection waits on a slow reader."""
        step = min(max(_RANGE_BYTES, (stop - start) // 64), _PART_BYTES)
        for at in range(start, stop, step):
            with self._link.asking() as store:
                held = memoryview(store.get_range(key, start=at, end=min(at + step, stop)))
            yield from (bytes(held[each : each + PIECE_BYTES]) for each in range(0, len(held), PIECE_BYTES))

    def _settled(self, keys: Iterable[str]) -> list[Future[None]]:
        """Their writes, once all have ended. One still in flight could land after its file was erased."""
        futures = [future for key in keys if (future := self._unsynced.pop(key, None))]
        wait(futures)
        return futures


def check_at_start(settings: Settings, *, apart: bool) -> None:
    """A wrong bucket or key stops the start. A server that is down does not: recordings need no storage."""
    try:
        if apart:
            with ProcessPoolExecutor(1, get_context("fork")) as child:
                child.submit(_check, settings).result()
        else:
            _check(settings)
    except RefusedError:
        raise
    except UnavailableError as error:
        structlog.get_logger().warning("check READTRACE_S3_URL if this lasts", cause=str(error))


def _check(settings: Settings) -> None:
    Link(settings).check()
