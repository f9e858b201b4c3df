"""Offers a chunk to a batch before the router sees it. Its route costs far more, and gets what is left."""

import re

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from readtrace.accounts import tokens
from readtrace.api.cookies import get_cookie
from readtrace.api.intake import Intake
from readtrace.api.limits.admission import refusal, replaying
from readtrace.reads.batches import Arrival
from readtrace.reads.limits import MAX_CHUNKS

_chunk_path = re.compile("/api/v1/reads/([0-9a-f]{32})/takes/([0-9a-f]{32})/chunks/([0-9]{1,9})").fullmatch


class Batching:
    """It stands behind `Admission`, which hands on a body in one piece."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("method") == "PUT" and _chunk_path(scope["path"])
        if not path or int(path[3]) >= MAX_CHUNKS:
            return await self._app(scope, receive, send)
        request, body = Request(scope), (await receive())["body"]
        authorization = request.headers.get("authorization", "")
        is_token = f" {tokens.PREFIX}" in authorization
        credential = authorization.removeprefix("Bearer ") if is_token else get_cookie(request, "login")
        try:
            user_id = request.headers.get("readtrace-user")
            is_stored = credential and await intake_of(request).store(
                Arrival(credential, is_token, user_id, path[1], path[2], int(path[3]), body)
            )
        except Exception as error:
            return await (await refusal(request, error))(scope, receive, send)
        if not is_stored:
            return await self._app(scope, replaying(body, receive), send)
        await send({"type": "http.response.start", "status": 204, "headers": []})
        return await send({"type": "http.response.body"})


def intake_of(request: Request) -> Intake:
    state = request.app.state
    intake: Intake | None = getattr(state, "intake", None)
    if intake is None or intake.installation is not state.installation:
        intake = state.intake = Intake(state.installation)
    return intake
