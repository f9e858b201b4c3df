"""The stable routes through which a recording arrives. 204 means that it is committed."""

from typing import Annotated

from fastapi import APIRouter, Body, Path, Request

from readtrace.api.access import Here, IdPath, OwnRead
from readtrace.api.batching import intake_of
from readtrace.reads import uploads
from readtrace.reads.limits import MAX_CHUNKS

router = APIRouter(prefix="/reads/{read_id}", tags=["uploads"])


@router.put("/takes/{take_id}/chunks/{seq}", status_code=204)
def put_chunk(
    read: OwnRead,
    take_id: IdPath,
    seq: Annotated[int, Path(ge=0, lt=MAX_CHUNKS)],
    body: Annotated[bytes, Body(media_type="application/octet-stream")],
    here: Here,
    request: Request,
) -> None:
    """Store a chunk. Sending it again changes nothing; other content under the same number is refused."""
    intake_of(request).count_bytes(read.reader_id, len(body))
    uploads.store_chunk(here.db, read.id, take_id=take_id, seq=seq, body=body)


@router.put("/submission", status_code=204)
def put_submission(read: OwnRead, submission: uploads.Submission, here: Here) -> None:
    """End the read. Refused with 409 until every chunk that it counts has arrived."""
    uploads.submit(here.db, read.id, submission)
