"""Telling an outage, which passes and is nobody's mistake, from a fault of the request or the job."""

import errno
import sqlite3

from sqlalchemy import exc

from readtrace.core.errors import OutageError

DISK_FULL = "The server's disk is full."
DISK_FAILING = "The server cannot use its disk at present."
DATABASE_DOWN = "The server cannot reach its database at present."
OVERLOADED = "The server is too busy at present."

_BY_ERRNO = {
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT], DISK_FULL),
    **dict.fromkeys([errno.EIO, errno.EROFS, errno.ESTALE], DISK_FAILING),
    **dict.fromkeys([errno.EMFILE, errno.ENFILE], OVERLOADED),
}
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: DISK_FULL,
    **dict.fromkeys([sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN], DISK_FAILING),
    **dict.fromkeys([sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PROTOCOL], OVERLOADED),
}
# By how PostgreSQL's error code begins: https://www.postgresql.org/docs/current/errcodes-appendix.html
_BY_SQLSTATE = {
    "53100": "The database's disk is full.",
    **dict.fromkeys(["08", "57", "58"], DATABASE_DOWN),  # connection, operator, system
    **dict.fromkeys(["40", "53", "55P03"], OVERLOADED),  # deadlock, resources, lock time-out
}

# `outage_in` knows no other types.
MAY_BE_OUTAGES = (OutageError, OSError, sqlite3.OperationalError, exc.DBAPIError, exc.TimeoutError)


def outage_in(error: BaseException) -> str | None:
    """A sentence that anybody may see, or None if waiting would not help."""
    match error:
        case OutageError():
            return str(error)
        case OSError(errno=int(number)):
            return _BY_ERRNO.get(number)
        case exc.TimeoutError():  # no connection of the pool came free
            return OVERLOADED
        case sqlite3.OperationalError(sqlite_errorcode=code):
            return _BY_SQLITE_CODE.get(code & 0xFF)
        case exc.DBAPIError(connection_invalidated=True):
            return DATABASE_DOWN
        case exc.OperationalError(orig=sqlite3.OperationalError() as cause):
            return outage_in(cause)
        case exc.OperationalError(orig=cause):
            state = getattr(cause, "sqlstate", None) or "08"  # without one, no server answered
            return next((text for start, text in _BY_SQLSTATE.items() if state.startswith(start)), None)
    return None


def is_disk_full(error: BaseException) -> bool:
    return any(each and outage_in(each) == DISK_FULL for each in (error, error.__cause__))
