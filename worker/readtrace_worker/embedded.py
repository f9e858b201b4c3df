"""The runner as a child of `serve`: started again if it dies, and gone when its parent is."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from readtrace.core.garbage import start_and_end_quickly
from readtrace.core.installation import connect
from readtrace.core.logs import configure_logs, log_crash
from readtrace.core.settings import Settings
from readtrace.jobs.models import Queue

_RESTART_AFTER_S = 3
_STOP_WITHIN_S = 15


@contextmanager
def embedded_worker(settings: Settings) -> Iterator[None]:
    stopping = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=(settings, stopping), daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _supervise(settings: Settings, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            ending: dict[str, object] = {"exit_code": _run_child(settings, stopping)}
        except OSError as error:  # no memory or descriptors to start it with
            ending = {"cause": error}
        if not stopping.wait(_RESTART_AFTER_S):
            structlog.get_logger().warning("the worker stopped; starting it again", **ending)


def _run_child(settings: Settings, stopping: threading.Event) -> int | None:
    child = multiprocessing.get_context("spawn").Process(target=_work, args=(settings,))
    child.start()
    while child.is_alive() and not stopping.wait(0.5):
        pass
    child.terminate()
    child.join(_STOP_WITHIN_S)
    child.kill()  # a job that it still had is taken up again when its lease ends
    child.join()
    return child.exitcode


def _work(settings: Settings) -> None:
    start_and_end_quickly()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent
    if hasattr(os, "nice"):
        os.nice(10)  # on a laptop, the next read is being recorded meanwhile
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    configure_logs()

    from readtrace_worker.runner import run_forever  # the speech runtime stays out of the server's process

    try:
        run_forever(connect(settings), list(Queue))
    except Exception as error:  # multiprocessing would print its message
        log_crash(error)
        raise SystemExit(1) from None


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
