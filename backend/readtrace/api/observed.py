"""The outermost middleware: it names each request, times acknowledgements, and logs refusals and failures."""

import os
from time import perf_counter

import structlog
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from readtrace.api.errors import problem
from readtrace.api.limits.rates import Rate
from readtrace.api.metrics import ACKNOWLEDGEMENT, FAILURES
from readtrace.core.logs import REQUEST_ID

log = structlog.get_logger()
_lines = Rate(at_once=1000, a_second=1)  # so that one address's flood cannot push all else out of the log


class Observed:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        REQUEST_ID.set(request_id := os.urandom(8).hex())  # never the caller's, which could be any text
        arrived, status = perf_counter(), 0

        async def receiving() -> Message:
            nonlocal arrived
            message = await receive()
            arrived = perf_counter()  # so that a reader's slow network is not counted
            return message

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
                if status == 204 and "/chunks/" in scope["path"]:
                    ACKNOWLEDGEMENT.observe(perf_counter() - arrived)
                elif status >= 400:
                    _note_failure(scope, status)
            await send(message)

        try:
            await self._app(scope, receiving, sending)
        except Exception:
            if not status:
                detail = f"The server failed. Its log has more, under request {request_id}."
                await problem(500, detail)(scope, receive, sending)
            raise  # the server logs it


def _note_failure(scope: Scope, status: int) -> None:
    """The route's pattern is logged, and never the path or the query, where users' text may stand."""
    FAILURES.labels(status).inc()
    client = (scope.get("client") or [None])[0]
    if not _lines.take((client, status)):
        return
    (log.error if status >= 500 else log.info)(
        "a request failed" if status >= 500 else "a request was refused",
        status=status,
        method=scope["method"],
        route=getattr(scope.get("route"), "path", None),
        client=client,
    )
