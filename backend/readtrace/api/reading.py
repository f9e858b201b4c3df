"""What a reader's pages need: their next case, and its images."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from readtrace.accounts.audit import record
from readtrace.accounts.audit_models import Action
from readtrace.api.access import Here, IdPath, OwnRead, SignedIn
from readtrace.api.case_images import frame_response
from readtrace.api.gates import OwnShownRead, ReadingProject, ShownRead
from readtrace.assignments.entry import WhyNone
from readtrace.assignments.skips import Skipping, skip
from readtrace.core.tables import ID_PATTERN
from readtrace.reads.case_images import CaseImages, describe_images, image_shown
from readtrace.reads.handout import next_read, note_view, reserve_read
from readtrace.reads.languages import LANGUAGES
from readtrace.reads.models import Read
from readtrace.reads.tasks import Task, describe_task

router = APIRouter(tags=["reading"])


class NextRequest(BaseModel):
    finished: list[Annotated[str, Field(pattern=ID_PATTERN)]] = Field(max_length=1000)


class Next(BaseModel):
    task: Task | None
    why_none: WhyNone | None


class Upcoming(BaseModel):
    images: CaseImages | None


@router.get("/languages")
def languages(_user: SignedIn) -> list[str]:
    return list(LANGUAGES)


@router.post("/projects/{project_id}/next")
def next_task(project_id: ReadingProject, body: NextRequest, here: Here, user: SignedIn) -> Next:
    read = next_read(here.db, project_id, user, finished=body.finished)
    if not isinstance(read, Read):
        return Next(task=None, why_none=read)
    with here.db.read() as session:
        return Next(task=describe_task(session, read), why_none=None)


@router.get("/reads/{read_id}/task")
def task(read: ShownRead, here: Here, user: SignedIn) -> Task:
    with here.db.read() as session:
        described = describe_task(session, read)
    with here.db.write() as session:
        note_view(session, user, read)
    return described


@router.post("/reads/{read_id}/skip", status_code=204)
def skip_case(read: OwnRead, body: Skipping, here: Here, user: SignedIn) -> None:
    with here.db.write() as session:
        if skip(session, read.assignment_id, body):
            summary = f"Skipped a case: {body.reason}"
            record(session, user, Action.EDIT, summary, project_id=read.project_id, subject_id=read.id)


@router.post("/reads/{read_id}/upcoming")
def upcoming(read: OwnShownRead, body: NextRequest, here: Here, user: SignedIn) -> Upcoming:
    """Reserves the case that is to follow this one, and lists its images."""
    reserved = reserve_read(here.db, read, user, finished=body.finished)
    with here.db.read() as session:
        return Upcoming(images=describe_images(session, reserved) if reserved else None)


@router.get("/reads/{read_id}/images/{image_id}/frames/{number}", response_class=Response)
def frame(
    read: ShownRead,
    image_id: IdPath,
    number: int,
    here: Here,
    request: Request,
    revision: int | None = None,
) -> Response:
    with here.db.read() as session:
        image = image_shown(session, read, image_id)
    return frame_response(request, here, image, number, revision)
