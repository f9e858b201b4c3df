"""One JSON object a line, on standard error, holding nothing that a user wrote, said or imported.

An exception's message or a library's log line may quote any value that passed through it. So neither is
written: an exception is its type, its code and where it was raised. Give one whole, as `cause=error`.
"""

import logging
import sys
import threading
import traceback
import warnings
from contextlib import suppress
from contextvars import ContextVar
from errno import errorcode
from pathlib import PurePath
from typing import Any

import structlog
from structlog.typing import EventDict

REQUEST_ID: ContextVar[str | None] = ContextVar("request_id", default=None)

# These pass values apart from their wording, so that the wording can be kept.
_TEMPLATED = ("uvicorn", "celery", "kombu")
_MAX_CAUSES, _MAX_FRAMES = 5, 30

log = structlog.get_logger()


def configure_logs(*, service: bool = True) -> None:
    """A command, or a service at a terminal, logs only warnings. A command shows its user a crash."""
    level = logging.INFO if service and not sys.stderr.isatty() else logging.WARNING
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", key="time"),
            _without_values,
            structlog.processors.JSONRenderer(default=lambda value: type(value).__name__),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _Lines(sys.stderr),
    )
    if service:
        logging.basicConfig(handlers=[_Libraries(logging.WARNING)], force=True)
        warnings.showwarning = _show_warning
        sys.excepthook = lambda _type, error, _trace: log_crash(error)
        threading.excepthook = lambda crash: log_crash(crash.exc_value)
        sys.unraisablehook = lambda crash: log_crash(crash.exc_value)


def log_crash(error: BaseException | None) -> None:
    if not isinstance(error, SystemExit):
        log.error("an error was not handled", exc_info=error)


def _without_values(_logger: object, _level: str, entry: EventDict) -> EventDict:
    if error := entry.pop("exc_info", None):
        error = sys.exception() if error is True else error
        entry["traceback"] = [{"type": _name(each), "at": _frames(each)} for each in _causes(error)]
    for key, value in entry.items():
        if isinstance(value, BaseException):
            entry[key] = " from ".join(map(_name, _causes(value)))
    if request_id := REQUEST_ID.get():
        entry["request"] = request_id
    return {"time": entry.pop("time"), "level": entry.pop("level"), "event": entry.pop("event"), **entry}


def _causes(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error is not None and len(chain) < _MAX_CAUSES:
        chain.append(error)
        grouped = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = grouped or error.__cause__ or error.__context__
    return chain


def _name(error: BaseException) -> str:
    """With the code that the system, PostgreSQL or SQLite gave it."""
    code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None)
    if isinstance(error, OSError) and isinstance(error.errno, int):
        code = errorcode.get(error.errno)
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    return f"{kind} ({code})" if code else kind


def _frames(error: BaseException) -> list[str]:
    frames = list(traceback.walk_tb(error.__traceback__))[-_MAX_FRAMES:]
    return [f"{_place(frame.f_code.co_filename, line)} in {frame.f_code.co_name}" for frame, line in frames]


def _place(file: str, line: int) -> str:
    return f"{'/'.join(PurePath(file).parts[-3:])}:{line}"


def _show_warning(
    message: object, category: type[Warning], filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    log.warning("a library warned", kind=category.__name__, at=_place(filename, lineno))


class _Lines(structlog.WriteLogger):
    def msg(self, message: str) -> None:
        with suppress(OSError):  # a log on a full disk must stop nothing else
            super().msg(message)

    debug = info = warning = error = critical = exception = msg


class _Libraries(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        (log.error if record.levelno >= logging.ERROR else log.warning)(
            _wording(record) if record.name.partition(".")[0] in _TEMPLATED else "a library warned",
            library=record.name,
            at=_place(record.pathname, record.lineno),
            exc_info=record.exc_info and record.exc_info[1],
        )


def _wording(record: logging.LogRecord) -> str:
    def shown(value: object) -> object:
        if isinstance(value, BaseException):
            return _name(value)
        return value if isinstance(value, int | float) else "_"

    wording = record.msg if isinstance(record.msg, str) else _name(record.msg)
    if isinstance(record.args, tuple):
        with suppress(TypeError, ValueError):
            wording %= tuple(map(shown, record.args))
    return wording.strip()
