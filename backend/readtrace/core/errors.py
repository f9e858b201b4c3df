"""Errors that a person can act on. The command line prints them; the API maps them to HTTP once."""


class ReadtraceError(Exception):
    """The message says what was wrong, where, and what to do."""


class InvalidError(ReadtraceError):
    """The input cannot be used as it is."""


class TooLargeError(ReadtraceError):
    """The input is past a stated limit."""


class TooManyError(ReadtraceError):
    """A stated rate is exceeded. The same request may succeed later."""

    def __init__(self, message: str, retry_after_s: float) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


class NotSignedInError(ReadtraceError):
    """There is no valid login."""


class ForbiddenError(ReadtraceError):
    """The signed-in person's role does not allow this."""


class NotFoundError(ReadtraceError):
    """It does not exist, or the person may not know that it does."""


class ConflictError(ReadtraceError):
    """The request contradicts what is already stored."""


class UnavailableError(ReadtraceError):
    """Something the installation needs (a model, a port, a server) cannot be had at present."""


class OutageError(UnavailableError):
    """The database or the storage is away for now. A job waits that out, and loses none of its tries."""
