"""Giving a reader their next case, and deciding who may open a read."""

from collections.abc import Collection, Sequence
from threading import Semaphore

from sqlalchemy import Text, bindparam, func, select
from sqlalchemy.orm import Session

from readtrace.accounts.audit import record
from readtrace.accounts.audit_models import Action
from readtrace.accounts.models import User
from readtrace.assignments.claims import claim_next, reserve_next
from readtrace.assignments.entry import WhyNone
from readtrace.assignments.models import Assignment
from readtrace.assignments.priors import note_priors
from readtrace.cases.images import mark_begun, priors_of
from readtrace.cases.models import Case
from readtrace.core.database import Database
from readtrace.core.errors import NotFoundError
from readtrace.core.tables import now
from readtrace.projects.members import ensure_member, require_role
from readtrace.projects.models import Member, Role
from readtrace.protocols.models import ProtocolVersion
from readtrace.protocols.versions import current_version
from readtrace.reads.models import Read
from readtrace.reads.shown import keep_shown

# Claims take turns in the database. In a crowd they wait here, or they would hold every connection meanwhile.
_FEW_AT_A_TIME = Semaphore(4)

# Built once, which halves their cost.
_PROJECT, _READER = bindparam("project", type_=Text), bindparam("reader", type_=Text)
_ASSIGNMENTS = select(Read.assignment_id).where(Read.id.in_(bindparam("reads")), Read.reader_id == _READER)
_OF_ASSIGNMENT = select(Read).filter_by(assignment_id=bindparam("assignment"))
_LAST_NUMBER = select(func.max(Read.number)).filter_by(project_id=_PROJECT, reader_id=_READER)
_ROLE_AND_LAST_NUMBER = select(Member.role, _LAST_NUMBER.scalar_subquery()).where(
    Member.project_id == _PROJECT, Member.user_id == _READER
)


def next_read(
    db: Database, project_id: str, reader: User, *, finished: Collection[str] = ()
) -> Read | WhyNone:
    """The read exists before Start is pressed, so that recording needs no network.

    `finished` names reads that are submitted on the device and have not all arrived yet.
    """
    with _FEW_AT_A_TIME, db.write() as session:
        if reader.is_admin:
            ensure_member(session, project_id, reader, Role.LEAD)
        assignment = claim_next(
            session, project_id, reader.id, finished=_assignments(session, reader, finished)
        )
        if not isinstance(assignment, Assignment):
            return assignment
        case = session.get_one(Case, assignment.case_id)
        read, version = _read_for(session, assignment, case)
        if read.handed_out_at is None:
            read.number, read.handed_out_at = _next_number(session, read, case), now()
        if read.seen_at is None:
            keep_shown(session, read, version.protocol)
        note_priors(session, assignment, read.prior_study_ids)
        note_view(session, reader, read)
        return read


def note_view(session: Session, viewer: User, read: Read) -> None:
    summary = f"Opened case {session.get_one(Case, read.case_id).number}"
    record(session, viewer, Action.VIEW, summary, project_id=read.project_id, subject_id=read.id)


def reserve_read(db: Database, current: Read, reader: User, *, finished: Collection[str] = ()) -> Read | None:
    """The read that is likely to follow `current`, so that its images can be fetched meanwhile."""
    with _FEW_AT_A_TIME, db.write() as session:
        busy = [current.assignment_id, *_assignments(session, reader, finished)]
        assignment = reserve_next(session, current.project_id, reader.id, busy=busy)
        if assignment is None:
            return None
        return _read_for(session, assignment, session.get_one(Case, assignment.case_id))[0]


def _next_number(session: Session, read: Read, case: Case) -> int:
    """A reader's cases count up from one. From a lead there is nothing to hide."""
    whose = {"project": read.project_id, "reader": read.reader_id}
    role, last = session.connection().execute(_ROLE_AND_LAST_NUMBER, whose).one()
    return case.number if role == Role.LEAD else (last or 0) + 1


def _assignments(session: Session, reader: User, read_ids: Collection[str]) -> Sequence[str]:
    if not read_ids:
        return []
    return session.connection().scalars(_ASSIGNMENTS, {"reads": list(read_ids), "reader": reader.id}).all()


def _read_for(session: Session, assignment: Assignment, case: Case) -> tuple[Read, ProtocolVersion]:
    """Until it is handed out, it follows the project's protocol. From then on it keeps its version."""
    read = session.scalar(_OF_ASSIGNMENT, {"assignment": assignment.id}) or Read(
        project_id=assignment.project_id,
        assignment_id=assignment.id,
        case_id=assignment.case_id,
        reader_id=assignment.reader_id,
    )
    if read.handed_out_at is not None:
        return read, session.get_one(ProtocolVersion, read.protocol_version_id)
    if case.begun_at is None:
        mark_begun(session, case.id)
        session.refresh(case)
    version = current_version(session, read.project_id)
    most = version.protocol.priors
    priors = priors_of(session, case)[:most] if most else []
    read.protocol_version_id, read.prior_study_ids = version.id, [prior.study_id for prior in priors]
    session.add(read)
    session.flush()
    return read, version


def require_read(session: Session, user: User, read_id: str, *, own: bool) -> Read:
    """A read is open to its reader, and unless `own` is asked for, to the project's reviewers and leads."""
    read = session.get(Read, read_id)
    if read:
        role = require_role(session, user, read.project_id, Role.READER)
        if read.reader_id == user.id:
            return read
        # From a withdrawal on, and not only once the erasing has run.
        if not own and role.includes(Role.REVIEWER) and not _is_withdrawn(session, read):
            return read
    raise NotFoundError("There is no such read, or it is not yours.")


def _is_withdrawn(session: Session, read: Read) -> bool:
    return session.get_one(Member, (read.project_id, read.reader_id)).withdrawn_at is not None
