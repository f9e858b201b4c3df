"""Chunks wait here for one commit. Each request is answered only once that has returned."""

import asyncio
import threading
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress

import structlog

from readtrace.api.limits.rates import Rate
from readtrace.core.errors import TooManyError, UnavailableError
from readtrace.core.installation import Installation
from readtrace.core.outages import outage_in
from readtrace.reads.batches import Arrival, Batches, Outcome

# A commit costs as much as twenty chunks do. In a crowd, this much waiting makes the batches that large.
PACE_S = 0.08
BATCH_CHUNKS, BATCH_BYTES = 500, 8 * 1024**2
MAX_WAITING_CHUNKS, MAX_WAITING_BYTES = 5000, 64 * 1024**2
READER_BYTES_AT_ONCE, READER_BYTES_A_SECOND = 4 * 1024**3, 2 * 1024**2

_Answer = asyncio.Future[Outcome | Exception]


class Intake:
    """Its thread runs only while there are chunks, so there is nothing to start or to stop."""

    def __init__(self, installation: Installation) -> None:
        self.installation, self._batches = installation, Batches(installation, self.count_bytes)
        self._rate = Rate(at_once=READER_BYTES_AT_ONCE, a_second=READER_BYTES_A_SECOND)
        self._lock = threading.Lock()
        self._waiting: deque[tuple[Arrival, _Answer]] = deque()
        self._waiting_bytes, self._is_running = 0, False

    async def store(self, arrival: Arrival) -> bool:
        """False if a batch could not decide: see `Outcome`."""
        self.count_bytes(arrival.credential, len(arrival.body))  # a batch knows the reader only after parsing
        answer: _Answer = asyncio.get_running_loop().create_future()
        with self._lock:
            size = self._waiting_bytes + len(arrival.body)
            if len(self._waiting) >= MAX_WAITING_CHUNKS or size > MAX_WAITING_BYTES:
                raise UnavailableError("The server has more chunks than it can store. Try again shortly.")
            if not self._is_running:
                threading.Thread(target=self._run, name="intake", daemon=True).start()
            self._waiting.append((arrival, answer))
            self._waiting_bytes, self._is_running = size, True
        if isinstance(outcome := await answer, Exception):
            raise outcome
        return outcome == "stored"

    def count_bytes(self, sender: str, size: int) -> None:
        with self._lock:
            if not self._rate.take(sender, size):
                most = f"{READER_BYTES_AT_ONCE:,} bytes at once, then {READER_BYTES_A_SECOND:,} a second"
                raise TooManyError(f"A reader may upload {most}.", 1)

    def _run(self) -> None:
        while batch := self._next_batch():
            began, (arrivals, answers) = time.monotonic(), zip(*batch, strict=True)
            by_loop = defaultdict(list)
            for answer, outcome in zip(answers, self._outcomes(arrivals), strict=True):
                by_loop[answer.get_loop()].append((answer, outcome))
            for loop, own in by_loop.items():
                with suppress(RuntimeError):  # the server has stopped
                    loop.call_soon_threadsafe(_answer, own)
            is_crowd = len({arrival.credential for arrival in arrivals}) > 1
            if is_crowd and len(self._waiting) < BATCH_CHUNKS // 4:
                time.sleep(max(began + PACE_S - time.monotonic(), 0))

    def _next_batch(self) -> list[tuple[Arrival, _Answer]]:
        batch: list[tuple[Arrival, _Answer]] = []
        with self._lock:
            size = 0
            while self._waiting and len(batch) < BATCH_CHUNKS and size < BATCH_BYTES:
                batch.append(self._waiting.popleft())
                size += len(batch[-1][0].body)
            self._waiting_bytes, self._is_running = self._waiting_bytes - size, bool(batch)
        return batch

    def _outcomes(self, arrivals: Sequence[Arrival]) -> Sequence[Outcome | Exception]:
        try:
            return self._batches.store(arrivals)
        except Exception as error:
            if outage_in(error):  # which each would meet alone too
                return [error] * len(arrivals)
            structlog.get_logger().exception("a batch of chunks failed, so each is tried alone")
            return ["undecided"] * len(arrivals)


def _answer(outcomes: list[tuple[_Answer, Outcome | Exception]]) -> None:
    for answer, outcome in outcomes:
        if not answer.cancelled():
            answer.set_result(outcome)
