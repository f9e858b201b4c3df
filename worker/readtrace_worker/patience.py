"""A worker outlasts any outage of the database, the storage or its disk."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog

from readtrace.core.outages import MAY_BE_OUTAGES, outage_in

PAUSE_S = 1


@contextmanager
def unless_outage(doing: str) -> Iterator[None]:
    """For work that comes round again anyway. An outage ends the block, and is only logged."""
    try:
        yield
    except MAY_BE_OUTAGES as error:
        if not outage_in(error):
            raise
        structlog.get_logger().warning(f"cannot {doing} at present", cause=error)


def persist(doing: str, action: Callable[[], object]) -> None:
    """Try until no outage is in the way."""
    while True:
        with unless_outage(doing):
            action()
            return
        time.sleep(PAUSE_S)
