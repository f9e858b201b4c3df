"""Stopping a process that runs jobs: a short job finishes, and a long one goes back at no cost of a try."""

import os
import select
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import structlog

from readtrace.core.database import Database
from readtrace.jobs import queue
from readtrace_worker.patience import unless_outage

FINISH_WITHIN_S = 5

log = structlog.get_logger()


@dataclass(eq=False)
class _Work:
    db: Database
    lease: queue.Lease | None = None


_running: set[_Work] = set()
_one_at_a_time = threading.Lock()
_stopping = False


@contextmanager
def taken(db: Database, job_id: str, *, lease_s: float) -> Iterator[queue.Lease | None]:
    """None if the job is not due, or this process is stopping."""
    _running.add(work := _Work(db))
    try:
        work.lease = None if _stopping else queue.take(db, job_id, lease_s=lease_s)
        yield work.lease
    except (KeyboardInterrupt, SystemExit):
        _hand_back(work)
        raise
    finally:
        _running.discard(work)


def stop_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, _begin_stopping)


def is_stopping() -> bool:
    return _stopping


def wind_down(**_: object) -> None:
    """Take no more jobs. If one outlasts the wait, the process ends: only that stops a thread in a model."""
    _begin_stopping()
    with _one_at_a_time:
        deadline = time.monotonic() + FINISH_WITHIN_S
        while _running and time.monotonic() < deadline:
            time.sleep(0.05)
        if unfinished := list(_running):
            for work in unfinished:
                _hand_back(work)
            os._exit(0)


def wind_down_when_written(pipe: int) -> None:
    """For children, which the signal that stops their parent does not reach. None reads, so all see it."""

    def watch() -> None:
        select.select([pipe], [], [])
        wind_down()

    threading.Thread(target=watch, daemon=True).start()


def _begin_stopping(*_signal: object) -> None:
    global _stopping
    _stopping = True


def _hand_back(work: _Work) -> None:
    if work.lease:
        with unless_outage("hand a job back"):  # it is then taken up again when its lease ends
            queue.hand_back(work.db, work.lease)
            log.info("a job was handed back", job=work.lease.job_id, kind=work.lease.kind.value)
