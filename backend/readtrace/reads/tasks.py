"""What a reader is shown of a case. It holds no file name, no header and nothing of any other read."""

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from readtrace.assignments.models import Assignment, Purpose
from readtrace.cases.columns import ContextValue
from readtrace.core.errors import NotFoundError
from readtrace.projects import models as projects
from readtrace.protocols.languages import choose_wording
from readtrace.protocols.models import ProtocolVersion
from readtrace.protocols.schema import Protocol
from readtrace.reads.case_images import CaseImages, describe_images
from readtrace.reads.models import Read, ReadState, StoredChunk
from readtrace.reads.shown import still_shown

_TAKES = select(func.count(StoredChunk.take_id.distinct())).filter_by(read_id=bindparam("read"))
_PURPOSE = select(Assignment.purpose).filter_by(id=bindparam("assignment"))


class Task(CaseImages):
    project_id: str
    case_number: int  # as its reader knows it
    submitted: bool
    may_skip: bool
    takes_received: int  # so that another device can carry on
    protocol: Protocol
    context: list[ContextValue]
    questions: dict[str, list[str]]  # from the case's sheet row, by field


def describe_task(session: Session, read: Read) -> Task:
    if read.handed_out_at is None:
        raise NotFoundError("This case is only reserved. Open it from the project.")
    shown = still_shown(session, read)
    version = session.get_one(ProtocolVersion, read.protocol_version_id)
    protocol = version.protocol
    # Once it is submitted, it is for reviewers, who may not share the reader's languages.
    reader = session.get_one(projects.Member, (read.project_id, read.reader_id))
    languages = reader.languages if read.state == ReadState.OPEN else []
    language, wording = choose_wording(protocol, languages)
    purpose = session.connection().scalars(_PURPOSE, {"assignment": read.assignment_id}).one()
    return Task(
        **vars(describe_images(session, read)),
        project_id=read.project_id,
        case_number=read.number,
        submitted=read.state != ReadState.OPEN,
        may_skip=read.state == ReadState.OPEN and purpose != Purpose.QUALIFICATION,
        takes_received=session.connection().scalars(_TAKES, {"read": read.id}).one(),
        protocol=version.shown_in(language),
        context=[
            line.model_copy(update={"label": wording.labels.get(line.label, line.label)})
            for line in shown.lines(protocol)
        ],
        questions={field: cells.values for field, cells in shown.questions.items()},
    )
