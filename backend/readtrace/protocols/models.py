import json
from functools import lru_cache
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from readtrace.accounts.models import User
from readtrace.core.tables import Base, CreatedAt, Id
from readtrace.protocols.languages import in_language
from readtrace.protocols.schema import Protocol


class ProtocolVersion(Base):
    """Never changed once written: a read points at the version it began with."""

    __tablename__ = "protocol_version"
    __table_args__ = (UniqueConstraint("project_id", "version"),)

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(ForeignKey("project.id"))  # by name: projects imports this
    version: Mapped[int]
    source: Mapped[str]
    content: Mapped[dict[str, Any]]
    published_by_id: Mapped[str | None] = mapped_column(
        ForeignKey(User.id)
    )  # None: with its project, or by command
    created_at: Mapped[CreatedAt]

    @property
    def protocol(self) -> Protocol:
        return _parsed(json.dumps(self.content))

    def shown_in(self, language: str) -> Protocol:
        return _shown(json.dumps(self.content), language)


@lru_cache(maxsize=64)
def _parsed(content: str) -> Protocol:
    """Every claim, submission and job asks, and checking one takes as long as several statements."""
    return Protocol.model_validate(json.loads(content))


@lru_cache(maxsize=64)
def _shown(content: str, language: str) -> Protocol:
    return in_language(_parsed(content), [language])
