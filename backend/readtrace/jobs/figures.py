"""How the jobs are doing, for the metrics. No statement here visits a job that is done."""

from dataclasses import dataclass, field

from sqlalchemy import func, select, text, update
from sqlalchemy.orm import Session

from readtrace.core.database import insert_unless_present
from readtrace.core.tables import now
from readtrace.jobs.models import LONG_QUEUES, NOT_DONE, Job, JobState, Queue
from readtrace.jobs.worker_models import SpeechTally, WorkerReport
from readtrace.jobs.workers import SILENT_AFTER

_QUEUES = (*(queue.value for queue in Queue), *LONG_QUEUES, "translate")  # all languages as one
_STATES = ("waiting", "backlog", "running", "failed")


@dataclass
class QueueFigures:
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_STATES, 0))
    oldest_s: float = 0


def queue_figures(session: Session) -> dict[str, QueueFigures]:
    """A job whose worker has died is still running here, and grows old from the end of its lease."""
    figures = {queue: QueueFigures() for queue in _QUEUES}
    kinds = (Job.queue, Job.state, Job.backlog)
    groups = select(*kinds, func.count(), func.min(Job.due_at)).where(text(NOT_DONE)).group_by(*kinds)
    for queue, state, backlog, count, due_at in session.execute(groups):
        own = figures[queue.partition(".")[0]]
        own.counts["backlog" if backlog and state == JobState.WAITING else state.value] += count
        if due_at and not backlog:
            own.oldest_s = max(own.oldest_s, (now() - due_at).total_seconds())
    return figures


def live_workers(session: Session) -> dict[str, int]:
    live = select(WorkerReport.queues).where(WorkerReport.reported_at >= now() - SILENT_AFTER)
    served = [queue for queues in session.scalars(live) for queue in queues.split(",")]
    return {queue.value: served.count(queue) for queue in Queue}


def count_transcription(session: Session, *, audio_s: float, work_s: float) -> None:
    sums = {"audio_s": SpeechTally.audio_s + audio_s, "work_s": SpeechTally.work_s + work_s}
    insert_unless_present(session, SpeechTally, id=1, audio_s=0, work_s=0, latest_factor=0)
    session.execute(update(SpeechTally).values(**sums, latest_factor=work_s / audio_s))


def speech_figures(session: Session) -> SpeechTally:
    return session.get(SpeechTally, 1) or SpeechTally(audio_s=0, work_s=0, latest_factor=0)
