from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, String, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column

from readtrace.core.tables import Base, CreatedAt, Id, now


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


NOT_DONE = "state != 'done'"  # SQLite uses a partial index only for a query with the same words


class Queue(StrEnum):
    """The queues that a worker can be given. With `default` come imports, releases and translation."""

    DEFAULT = "default"
    SPEECH = "speech"  # on its own, so that it can go to machines with a GPU


# Served beside `default` and never in its place, since one of their jobs may take hours.
IMPORT_QUEUE, RELEASE_QUEUE = LONG_QUEUES = ("import", "release")


def translation_queue(language: str) -> str:
    """Only workers with this language's pack look here, so a job that has none waits at no cost."""
    return f"translate.{language}"


class JobKind(StrEnum):
    SEAL = "seal"
    TRANSCRIBE = "transcribe"
    RETIME = "retime"
    TRANSLATE = "translate"
    RELEASE = "release"
    ANALYSE = "analyse"
    IMPORT = "import"
    DECIDE = "decide"
    ASSESS = "assess"
    SCORE = "score"
    ERASE = "erase"
    MAIL = "mail"

    @property
    def queue(self) -> str:
        if self == JobKind.IMPORT:
            return IMPORT_QUEUE
        if self in (JobKind.RELEASE, JobKind.ANALYSE, JobKind.ERASE):  # erasing may wait for the other two
            return RELEASE_QUEUE
        return Queue.SPEECH if self in (JobKind.TRANSCRIBE, JobKind.RETIME) else Queue.DEFAULT


class Job(Base):
    """A subject has one job of a kind. Work that is wanted again reuses it, so two runs never both count."""

    __tablename__ = "job"
    __table_args__ = (
        UniqueConstraint("subject_id", "kind"),
        Index(None, "queue", "backlog", "due_at"),
        Index(
            None,
            *("queue", "state", "backlog", "due_at"),
            sqlite_where=text(NOT_DONE),
            postgresql_where=text(NOT_DONE),
        ),
    )

    id: Mapped[Id]
    kind: Mapped[JobKind]
    queue: Mapped[str]
    backlog: Mapped[bool] = mapped_column(default=False)  # nobody is waiting for it, so it goes last
    subject_id: Mapped[str] = mapped_column(String(32))  # the read, import or other thing to work on
    project_id: Mapped[str | None] = mapped_column(String(32))  # whose lead sees it
    state: Mapped[JobState] = mapped_column(default=JobState.WAITING)
    attempt: Mapped[int] = mapped_column(default=0)  # only ever grows: it fences off an earlier attempt
    tries_left: Mapped[int]
    # Waiting: not before. Running: the lease's end. Null once done or failed, which keeps it out of searches.
    due_at: Mapped[datetime | None] = mapped_column(default=now)
    sent_at: Mapped[datetime | None]  # when its id last went to Celery
    problem: Mapped[str | None]
    created_at: Mapped[CreatedAt]
