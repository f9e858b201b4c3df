"""The stable routes through which a recording arrives. 204 means that it is committed."""

import re
from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Body, Path, Request, Response
from fastapi.routing import APIRoute

from readtrace.accounts import tokens
from readtrace.api.access import Here, IdPath, OwnRead
from readtrace.api.cookies import get_cookie
from readtrace.api.intake import Intake
from readtrace.core.tables import ID_PATTERN
from readtrace.reads import uploads
from readtrace.reads.batches import Arrival
from readtrace.reads.limits import MAX_CHUNKS

router = APIRouter(prefix="/reads/{read_id}", tags=["uploads"])

_is_id, _is_number = re.compile(ID_PATTERN).fullmatch, re.compile("[0-9]{1,9}").fullmatch


class _Batched(APIRoute):
    """Offers a chunk to a batch first. The route itself, at many times the cost, gets what is left."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        alone = super().get_route_handler()

        async def handle(request: Request) -> Response:
            arrival = _arrival(request, await request.body())
            if arrival and await _intake(request).store(arrival):
                return Response(status_code=204)
            return await alone(request)

        return handle


def _arrival(request: Request, body: bytes) -> Arrival | None:
    authorization = request.headers.get("authorization", "")
    is_token = f" {tokens.PREFIX}" in authorization
    credential = authorization.removeprefix("Bearer ") if is_token else get_cookie(request, "login")
    read_id, take_id, seq = (request.path_params[name] for name in ("read_id", "take_id", "seq"))
    if credential and _is_id(read_id) and _is_id(take_id) and _is_number(seq) and int(seq) < MAX_CHUNKS:
        return Arrival(
            credential, is_token, request.headers.get("readtrace-user"), read_id, take_id, int(seq), body
        )
    return None


def _intake(request: Request) -> Intake:
    state = request.app.state
    intake: Intake | None = getattr(state, "intake", None)
    if intake is None or intake.installation is not state.installation:
        intake = state.intake = Intake(state.installation)
    return intake


def put_chunk(
    read: OwnRead,
    take_id: IdPath,
    seq: Annotated[int, Path(ge=0, lt=MAX_CHUNKS)],
    body: Annotated[bytes, Body(media_type="application/octet-stream")],
    here: Here,
    request: Request,
) -> None:
    """Store a chunk. Sending it again changes nothing; other content under the same number is refused."""
    _intake(request).count_bytes(read.reader_id, len(body))
    uploads.store_chunk(here.db, read.id, take_id=take_id, seq=seq, body=body)


router.add_api_route(
    "/takes/{take_id}/chunks/{seq}",
    put_chunk,
    methods=["PUT"],
    status_code=204,
    route_class_override=_Batched,
)


@router.put("/submission", status_code=204)
def put_submission(read: OwnRead, submission: uploads.Submission, here: Here) -> None:
    """End the read. Refused with 409 until every chunk that it counts has arrived."""
    uploads.submit(here.db, read.id, submission)
