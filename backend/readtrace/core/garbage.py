import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def start_and_end_quickly() -> None:
    """Call this first in a process. Collections while it imports and exits cost more than a second."""
    gc.set_threshold(4000, 10, 20)
    atexit.register(gc.freeze)


def settle_in() -> None:
    """For a server or a worker, once it has imported all that it needs."""
    gc.freeze()
    gc.set_threshold(10_000)  # or the requests that wait for a commit outlive several collections


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For a pass that holds thousands of rows at a time.

    By default those outlive two collections and count as old, so all that has been imported is walked often.
    """
    before = gc.get_threshold()
    gc.set_threshold(max(before[0], 50_000), *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)
