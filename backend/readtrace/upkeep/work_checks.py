"""Work that has failed or will never be done, and whether anybody is there to do it."""

from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from readtrace.accounts.models import User
from readtrace.core.tables import now
from readtrace.jobs.models import Job, JobKind, JobState, Queue, translation_queue
from readtrace.jobs.workers import list_workers
from readtrace.projects.withdrawal_models import Withdrawal
from readtrace.reads.models import Read, ReadState
from readtrace.transcripts.models import Transcript
from readtrace.upkeep.findings import Finding, fault, warning

LEASE_OVER_FOR, WAITING_FOR = timedelta(minutes=5), timedelta(hours=1)
_VITAL = (JobKind.SEAL, JobKind.ERASE)
_RETRY = "See why under the project's Jobs tab, or Administration > Mail, and retry them there."
_LOOK = (
    "See that `readtrace serve`, or with a broker a `readtrace worker` for each queue, runs. Read its log."
)
_NO_JOB = "readtrace never leaves this state, so rows were changed or lost. Restore a backup."


def check_jobs(session: Session) -> Iterator[Finding]:
    def jobs(*conditions: ColumnElement[bool]) -> Iterator[str]:
        found = select(Job.kind, Job.subject_id).where(*conditions).execution_options(yield_per=1000)
        return (f"{kind} {subject_id}" for kind, subject_id in session.execute(found))

    failed, waiting = Job.state == JobState.FAILED, Job.state == JobState.WAITING
    yield from fault("jobs.vital_failed", "Sealing or erasing has failed.", _RETRY).if_any(
        jobs(failed, Job.kind.in_(_VITAL))
    )
    yield from warning("jobs.failed", "Jobs have failed.", _RETRY).if_any(
        jobs(failed, Job.kind.not_in(_VITAL))
    )
    yield from fault("jobs.stuck", "No worker has taken up jobs whose worker died.", _LOOK).if_any(
        jobs(Job.state == JobState.RUNNING, Job.due_at < now() - LEASE_OVER_FOR)
    )
    overdue = (waiting, ~Job.backlog, Job.due_at < now() - WAITING_FOR)
    translating = Job.queue.startswith(translation_queue(""))
    yield from warning("jobs.overdue", "Jobs have waited for over an hour.", _LOOK).if_any(
        jobs(*overdue, ~translating)
    )
    languages = session.scalars(select(Job.queue).where(*overdue, translating).distinct())
    yield from warning(
        "jobs.untranslated",
        "Reads in these languages have waited for over an hour to be translated.",
        "Run `readtrace models fetch translation LANGUAGE` where a default worker runs.",
    ).if_any(queue.removeprefix(translation_queue("")) for queue in languages)
    yield from fault("jobs.missing", "Work is unfinished, and no job will do it.", _NO_JOB).if_any(
        _forgotten(session)
    )


def _forgotten(session: Session) -> Iterator[str]:
    def without(kind: JobKind, subject: InstrumentedAttribute[str]) -> Select[str]:
        job = select(Job.id).where(Job.kind == kind, Job.subject_id == subject, Job.state != JobState.DONE)
        return select(subject).where(~job.exists())

    current = func.count().filter(Transcript.is_current)
    found = {
        "read {} is not sealed": without(JobKind.SEAL, Read.id).where(Read.state == ReadState.SUBMITTED),
        "withdrawal {} is not erased": without(JobKind.ERASE, Withdrawal.id).where(
            Withdrawal.erased_at.is_(None)
        ),
        "read {} has transcripts, and no current one": (
            select(Transcript.read_id).group_by(Transcript.read_id).having(current == 0)
        ),
        "job {} is never due": select(Job.id).where(
            Job.state.in_([JobState.WAITING, JobState.RUNNING]), Job.due_at.is_(None)
        ),
    }
    for text, ids in found.items():
        yield from map(text.format, session.scalars(ids))


def check_workers(session: Session) -> Iterator[Finding]:
    workers = [worker for worker in list_workers(session) if not worker.silent]
    served = {queue for worker in workers for queue in worker.queues}
    yield from warning("workers.none", "No worker has been seen lately for these queues.", _LOOK).if_any(
        queue.value for queue in Queue if queue not in served
    )
    yield from fault(
        "workers.problem", "Workers cannot use their models.", "Correct the setting where that worker runs."
    ).if_any(f"{worker.host}: {worker.problem}" for worker in workers if worker.problem)
    yield from warning(
        "workers.models",
        "Workers lack models, which they will try to download for the first read.",
        "Run `readtrace models fetch` there, or with no internet `readtrace models add FOLDER`.",
    ).if_any(
        f"{worker.host}: {model.name}"
        for worker in workers
        for model in worker.models
        if model.in_use and not model.installed
    )


def check_admins(session: Session) -> Iterator[Finding]:
    if not session.scalar(select(User.id).where(User.is_admin, User.deactivated_at.is_(None)).limit(1)):
        yield warning("accounts.no_admin", "There is no admin.", "Run `readtrace user admin EMAIL`.")
