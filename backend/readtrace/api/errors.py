"""The one place where errors become HTTP. Every failure answers `{"detail": "a sentence"}`."""

from math import ceil

import structlog
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from readtrace.core import errors
from readtrace.core.outages import MAY_BE_OUTAGES, outage_in

_STATUS = {
    errors.NotSignedInError: 401,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    errors.InvalidError: 422,
    errors.UnavailableError: 503,
}


class Problem(BaseModel):
    detail: str


def problem(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(errors.ReadtraceError)
    async def expected(_request: Request, error: errors.ReadtraceError) -> JSONResponse:
        return problem(next(code for kind, code in _STATUS.items() if isinstance(error, kind)), str(error))

    @app.exception_handler(errors.TooManyError)
    async def too_many(_request: Request, error: errors.TooManyError) -> JSONResponse:
        response = problem(429, str(error))
        response.headers["retry-after"] = str(max(1, ceil(error.retry_after_s)))
        return response

    @app.exception_handler(RequestValidationError)
    async def invalid(_request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return problem(422, f"{'.'.join(map(str, first['loc']))[:100]}: {first['msg']}")

    @app.exception_handler(ClientDisconnect)
    async def cut_off(_request: Request, _error: ClientDisconnect) -> JSONResponse:
        return problem(400, "The request ended before its body did.")

    async def unavailable(_request: Request, error: Exception) -> JSONResponse:
        if (outage := outage_in(error)) is None:
            raise error
        structlog.get_logger().error("a request met an outage", cause=error)
        return problem(503, f"{outage} Try again shortly.")

    for kind in MAY_BE_OUTAGES:
        app.add_exception_handler(kind, unavailable)
