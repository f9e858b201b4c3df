from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from readtrace.core.tables import Base


class WorkerReport(Base):
    """What a worker last said of its models. They are on its own disk, which the server may not see."""

    __tablename__ = "worker_report"

    host: Mapped[str] = mapped_column(primary_key=True)
    queues: Mapped[str] = mapped_column(primary_key=True)
    models: Mapped[list[dict[str, Any]]]
    problem: Mapped[str | None]
    reported_at: Mapped[datetime]


class SpeechTally(Base):
    """One row, of all that any worker has transcribed."""

    __tablename__ = "speech_tally"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    audio_s: Mapped[float]
    work_s: Mapped[float]
    latest_factor: Mapped[float]
