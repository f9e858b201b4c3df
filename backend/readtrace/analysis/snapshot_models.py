from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from readtrace.core.tables import Base
from readtrace.projects.models import Project


class Snapshot(Base):
    """A project's latest analysis. It stays on show while the next is made."""

    __tablename__ = "analysis"

    project_id: Mapped[str] = mapped_column(ForeignKey(Project.id), primary_key=True)
    asked: Mapped[dict[str, Any]]  # a ReadChoice
    reads_done: Mapped[int] = mapped_column(default=0)
    reads_asked: Mapped[int] = mapped_column(default=0)
    # Set once one is made:
    made_at: Mapped[datetime | None]
    folder: Mapped[str | None]  # its tables' place in storage
    checksums: Mapped[dict[str, Any] | None]  # the SHA-256 of each file in it, by name
    made: Mapped[dict[str, Any] | None]  # a MadeAnalysis
