"""What a project's leads, and the reader, are told of a withdrawal."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, and_, or_, select
from sqlalchemy.orm import Session, aliased

from readtrace.accounts import audit
from readtrace.accounts.audit_models import Action
from readtrace.accounts.models import User
from readtrace.accounts.project_links import open_to
from readtrace.core.errors import NotFoundError
from readtrace.core.tables import now
from readtrace.jobs.models import JobState
from readtrace.jobs.queue import open_jobs
from readtrace.projects.members import TAKES_PART
from readtrace.projects.models import Member, Project
from readtrace.projects.withdrawal_models import Withdrawal
from readtrace.releases.catalogue import file_name
from readtrace.releases.models import Release, ReleaseReader

_MEMBERSHIP = and_(Member.project_id == Withdrawal.project_id, Member.user_id == Withdrawal.user_id)


class HoldingRelease(BaseModel):
    id: str
    name: str = Field(description="The zip's name, or the folder that the command line wrote.")
    created_at: datetime
    reads: int = Field(description="By this reader.")
    exported: bool = Field(description="Whether it is a folder, which readtrace cannot erase.")
    downloaded: bool


class WithdrawalNotice(BaseModel):
    id: str
    name: str
    pseudonym: str
    withdrawn_at: datetime
    entered_by: str | None = Field(description="The lead who acted on their request; null if they did it.")
    reads: int
    erased_at: datetime | None
    problem: str | None = Field(description="Why the erasing has failed.")
    acknowledged_at: datetime | None
    releases: list[HoldingRelease]


class Departure(BaseModel):
    project_id: str
    project_name: str
    withdrawn_at: datetime | None = Field(description="Null if a lead removed them, and their reads stay.")
    erased_at: datetime | None


def open_notices(session: Session, project_id: str) -> list[WithdrawalNotice]:
    """Until a lead has acknowledged it and the erasing is done."""
    is_open = or_(Withdrawal.acknowledged_at.is_(None), Withdrawal.erased_at.is_(None))
    return notices(session, Withdrawal.project_id == project_id, is_open)


def notice_about(session: Session, project_id: str, user_id: str) -> WithdrawalNotice:
    if found := notices(session, Withdrawal.project_id == project_id, Withdrawal.user_id == user_id):
        return found[0]
    raise NotFoundError("That person has not withdrawn from this project.")


def notices(session: Session, *conditions: ColumnElement[bool]) -> list[WithdrawalNotice]:
    actor = aliased(User)
    query = select(Withdrawal, User.name, Member.pseudonym, actor.name).join(Member, _MEMBERSHIP)
    query = query.join(User, User.id == Withdrawal.user_id).join(actor, actor.id == Withdrawal.entered_by_id)
    rows = session.execute(query.where(*conditions).order_by(Withdrawal.created_at.desc())).all()
    jobs = open_jobs(session, [withdrawal.id for withdrawal, *_ in rows])
    problems = {job.subject_id: job.problem for job in jobs if job.state == JobState.FAILED}
    return [
        WithdrawalNotice(
            id=withdrawal.id,
            name=name,
            pseudonym=pseudonym,
            withdrawn_at=withdrawal.created_at,
            entered_by=None if withdrawal.entered_by_id == withdrawal.user_id else entered_by,
            reads=withdrawal.reads,
            erased_at=withdrawal.erased_at,
            problem=problems.get(withdrawal.id),
            acknowledged_at=withdrawal.acknowledged_at,
            releases=_holding(session, withdrawal),
        )
        for withdrawal, name, pseudonym, entered_by in rows
    ]


def acknowledge(session: Session, project_id: str, withdrawal_id: str, *, actor: User) -> None:
    withdrawal = session.get(Withdrawal, withdrawal_id)
    if withdrawal is None or withdrawal.project_id != project_id:
        raise NotFoundError("This project has no such withdrawal.")
    if withdrawal.acknowledged_at is None:
        withdrawal.acknowledged_at = now()
        summary = "Acknowledged a withdrawal"
        audit.record(
            session, actor, Action.EDIT, summary, project_id=project_id, subject_id=withdrawal.user_id
        )


def departures_of(session: Session, user: User) -> list[Departure]:
    """The projects that they have withdrawn or been removed from."""
    left = select(Member, Project.name, Withdrawal.erased_at).join(Project, Project.id == Member.project_id)
    left = left.outerjoin(Withdrawal, _MEMBERSHIP).where(Member.user_id == user.id, ~TAKES_PART)
    left = left.where(open_to(user, Member.project_id))
    return [
        Departure(
            project_id=member.project_id,
            project_name=name,
            withdrawn_at=member.withdrawn_at,
            erased_at=erased_at,
        )
        for member, name, erased_at in session.execute(left.order_by(Project.name_key))
    ]


def notice_text(notice: WithdrawalNotice) -> str:
    lines = [f"{notice.name} has withdrawn. Their reads ({notice.reads:,}) are being erased.", ""]
    if not notice.releases:
        return "\n".join([*lines, "No release held them."])
    lines.append(f"These releases held them, as {notice.pseudonym}:")
    for release in notice.releases:
        fate = "downloaded" if release.downloaded else "never downloaded"
        lines.append(f"- {release.name} ({'a folder' if release.exported else fate})")
    advice = (
        "The zips on the server are being erased. Folders and downloaded copies are not: "
        "have whoever holds one delete it, or that reader's rows."
    )
    return "\n".join([*lines, "", advice])


def _holding(session: Session, withdrawal: Withdrawal) -> list[HoldingRelease]:
    held = select(Release, ReleaseReader.reads).join(ReleaseReader).order_by(Release.created_at)
    held = held.where(
        Release.project_id == withdrawal.project_id, ReleaseReader.user_id == withdrawal.user_id
    )
    return [
        HoldingRelease(
            id=release.id,
            name=release.folder or file_name(release),
            created_at=release.created_at,
            reads=reads,
            exported=release.folder is not None,
            downloaded=release.downloaded_at is not None,
        )
        for release, reads in session.execute(held)
    ]
