"""The job table is the truth at both sizes. Leases and a fence make repeats and crashes harmless."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Select,
    Update,
    and_,
    bindparam,
    func,
    or_,
    select,
    update,
)
from sqlalchemy.orm import Session

from readtrace.core.database import Database, insert_unless_present
from readtrace.core.errors import ConflictError
from readtrace.core.tables import now
from readtrace.jobs.models import Job, JobKind, JobState

MAX_TRIES = 4
RETRY_AFTER = timedelta(seconds=5)
LONGEST_WAIT = timedelta(minutes=1)
RESEND_AFTER = timedelta(seconds=10)


@dataclass(frozen=True)
class Lease:
    job_id: str
    attempt: int
    kind: JobKind
    subject_id: str
    backlog: bool


class LeaseLostError(ConflictError):
    """Another attempt has taken the job over; this one's result must not be stored."""


def enqueue(
    session: Session,
    kind: JobKind,
    subject_id: str,
    *,
    project_id: str | None,
    queue: str | None = None,
    backlog: bool = False,
) -> None:
    """Call this in the transaction that needs the job, so that neither exists without the other.

    If the subject has had this job, it starts over, and an attempt that is running can store nothing.
    Either way the job's row is locked until the transaction ends.
    """
    job = {"kind": kind, "subject_id": subject_id}
    place = {"project_id": project_id, "queue": queue or kind.queue, "backlog": backlog}
    if not insert_unless_present(session, Job, **job, **place, tries_left=MAX_TRIES):
        session.execute(_start_over(backlog=backlog).filter_by(**job))


def repeat_as_backlog(session: Session, kind: JobKind, subject_ids: Select[str]) -> None:
    """One statement, however many subjects. A job that has not ended keeps its place."""
    ended = (Job.kind == kind, Job.subject_id.in_(subject_ids), Job.due_at.is_(None))
    session.execute(_start_over(backlog=True).where(*ended))


def retry_failed(session: Session, subject_ids: Collection[str]) -> None:
    retry_where(session, Job.subject_id.in_(subject_ids), backlog=False)


def retry_where(session: Session, *conditions: ColumnElement[bool], backlog: bool) -> int:
    """Start over those of these jobs that have failed, and count them."""
    failed = _start_over(backlog=backlog).where(*conditions, Job.state == JobState.FAILED)
    return session.connection().execute(failed).rowcount


def next_due(db: Database, queue: str) -> str | None:
    with db.read() as session:
        return session.connection().scalar(_next_due(queue), {"now": now()})


def has_unfinished(db: Database, queues: Collection[str]) -> bool:
    with db.read() as session:
        return session.scalar(select(Job.id).where(_unfinished(queues)).limit(1)) is not None


def mark_for_sending(db: Database, queue: str, *, limit: int, backlog: bool = False) -> list[str]:
    """Due jobs whose id has not gone to the broker lately."""
    if limit <= 0:
        return []
    unsent = or_(Job.sent_at.is_(None), Job.sent_at < now() - RESEND_AFTER)
    due = _due(queue, now(), backlog=backlog).where(unsent).limit(limit)
    with db.write() as session:
        ids = list(session.scalars(due.with_for_update(skip_locked=True)))
        if ids:
            session.execute(update(Job).where(Job.id.in_(ids)).values(sent_at=now()))
        return ids


def take(db: Database, job_id: str, *, lease_s: float) -> Lease | None:
    """Lease a job if it is due; None if it is finished, given up, or somebody else's."""
    with db.write() as session:
        job = session.scalar(select(Job).where(Job.id == job_id, Job.due_at <= now()).with_for_update())
        if job is None:
            return None
        if job.tries_left == 0:
            job.state, job.due_at = JobState.FAILED, None
            job.problem = "The worker stopped while running this, on every try. It may be short of memory."
            return None
        job.state = JobState.RUNNING
        job.attempt += 1
        job.tries_left -= 1
        job.due_at = now() + timedelta(seconds=lease_s)
        job.problem = None
        return Lease(job.id, job.attempt, job.kind, job.subject_id, job.backlog)


def renew(db: Database, lease: Lease, *, lease_s: float) -> None:
    with db.write() as session:
        session.execute(update(Job).where(_held(lease)).values(due_at=now() + timedelta(seconds=lease_s)))


def require_held(session: Session, lease: Lease) -> None:
    """For a job that stores its result in parts. The lease then holds until the transaction ends."""
    if session.scalar(select(Job.id).where(_held(lease)).with_for_update()) is None:
        raise LeaseLostError(f"Job {lease.job_id} was cancelled, or taken over by a later attempt.")


def close(session: Session, kind: JobKind, subject_id: str) -> None:
    """Mark it done, whether or not it is. An attempt that is running can store nothing more."""
    job = update(Job).filter_by(kind=kind, subject_id=subject_id)
    session.execute(job.values(state=JobState.DONE, due_at=None, problem=None))


@contextmanager
def finishing(db: Database, lease: Lease) -> Iterator[Session]:
    """The transaction that stores a job's result and marks it done, if the lease is still held."""
    with db.write() as session:
        finish(session, lease)
        yield session


def finish(session: Session, lease: Lease) -> None:
    """`finishing`, for a transaction that must lock something else first."""
    done = update(Job).where(_held(lease)).values(state=JobState.DONE, due_at=None).returning(Job.id)
    if session.scalar(done) is None:
        raise LeaseLostError(f"Job {lease.job_id} was taken over by a later attempt.")


def fail(db: Database, lease: Lease, *, problem: str, for_good: bool = False) -> None:
    with db.write() as session:
        if job := session.scalar(select(Job).where(_held(lease)).with_for_update()):
            job.problem = problem
            if for_good or not job.tries_left:
                job.state, job.due_at = JobState.FAILED, None
            else:
                job.state, job.due_at = JobState.WAITING, now() + RETRY_AFTER * (MAX_TRIES - job.tries_left)


def hand_back(db: Database, lease: Lease, *, outage: str | None = None) -> None:
    """End an attempt that an outage or a shutdown cut short, so that it does not count as a try.

    That holds even if its lease has run out meanwhile, and the job was taken over or given up.
    """
    with db.write() as session:
        job = session.get(Job, lease.job_id, with_for_update=True)
        if job is None or job.state == JobState.DONE:
            return
        job.tries_left = min(job.tries_left + 1, MAX_TRIES)
        if job.attempt == lease.attempt and job.state != JobState.WAITING:
            wait = min(RETRY_AFTER * job.attempt, LONGEST_WAIT) if outage else timedelta(0)
            job.state, job.due_at, job.sent_at = JobState.WAITING, now() + wait, None
            job.problem = outage and f"{outage} This goes on by itself."


def explain_wait(db: Database, queue: str, *, problem: str | None) -> None:
    """Say on a queue's waiting jobs why no worker can begin them. The backlog is too long to tell."""
    with db.write() as session:
        waiting = update(Job).where(_unfinished([queue], backlog=[False]), Job.state == JobState.WAITING)
        session.execute(waiting.where(Job.problem.is_distinct_from(problem)).values(problem=problem))


def open_jobs(session: Session, subject_ids: Collection[str]) -> Sequence[Job]:
    """These subjects' jobs that are not done."""
    return session.scalars(
        select(Job).where(Job.subject_id.in_(subject_ids), Job.state != JobState.DONE)
    ).all()


def _start_over(*, backlog: bool) -> Update:
    waiting = update(Job).values(
        state=JobState.WAITING,
        tries_left=MAX_TRIES,
        backlog=backlog,
        due_at=now(),
        sent_at=None,
        problem=None,
    )
    return waiting.execution_options(synchronize_session=False)


def _unfinished(queues: Collection[str], *, backlog: Sequence[bool] = (False, True)) -> ColumnElement[bool]:
    # Naming both values of `backlog` lets the index skip the jobs that have ended.
    return and_(Job.queue.in_(queues), Job.backlog.in_(backlog), Job.due_at.is_not(None))


def _due(queue: str, by: datetime | BindParameter[datetime], *, backlog: bool) -> Select[str]:
    return select(Job.id).filter_by(queue=queue, backlog=backlog).where(Job.due_at <= by).order_by(Job.due_at)


@cache
def _next_due(queue: str) -> Select[str]:
    """Built once, since every idle thread of a worker asks three times a second."""
    firsts = (_due(queue, bindparam("now"), backlog=backlog).limit(1) for backlog in (False, True))
    return select(func.coalesce(*(first.scalar_subquery() for first in firsts)))


def _held(lease: Lease) -> ColumnElement[bool]:
    return and_(Job.id == lease.job_id, Job.attempt == lease.attempt, Job.state == JobState.RUNNING)
