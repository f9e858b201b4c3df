"""A project's rules for handing out cases, and the lock under which its slots change."""

from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from readtrace.assignments.models import StoredPlan
from readtrace.core.database import insert_unless_present
from readtrace.projects.models import Level

MAX_READERS_A_CASE = 100
MAX_ROUNDS = 9
MAX_PRIORITY = 9

_LOCKED = (
    select(StoredPlan)
    .filter_by(project_id=bindparam("project"))
    .with_for_update()
    .execution_options(populate_existing=True)
)


class Quota(BaseModel):
    model_config = ConfigDict(extra="forbid")

    levels: list[Level] = Field(min_length=1, max_length=len(Level))
    at_least: int = Field(ge=1, le=MAX_READERS_A_CASE, description="Readers of these levels, in each case.")


class Plan(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_serialization_defaults_required=True)

    shuffled: bool = Field(True, description="False hands cases out in the order of their numbers.")
    seed: int = Field(1, ge=0, lt=2**31, description="Of the order, and of subsets.")
    claim_hours: int = Field(24, ge=1, le=24 * 90)
    cap: int | None = Field(None, ge=0, le=1_000_000, description="The most cases a reader is given.")
    mix: list[Quota] = Field([], max_length=3)
    wash_out_days: int = Field(14, ge=0, le=3650)
    tie_breaks: int = Field(0, ge=0, le=5, description="The most readers added to a case that is disputed.")
    gold_rate: float = Field(0.05, ge=0, le=0.5, description="The share of a reader's cases that are gold.")
    pass_mark: float = Field(0.6, ge=0, le=1, description="The least score on the qualification cases.")

    @model_validator(mode="after")
    def _each_level_once(self) -> Self:
        levels = [level for quota in self.mix for level in quota.levels]
        if len(levels) != len(set(levels)):
            raise ValueError("a level can be in only one part of the mix")
        return self

    def quota_bit(self, level: Level | None) -> int:
        """As in `Slots.kept_for`. Zero for a level that the mix does not ask for."""
        return sum(1 << index for index, quota in enumerate(self.mix) if level in quota.levels)


@dataclass(frozen=True)
class Desk:
    """A project's plan, in a transaction."""

    session: Session
    project_id: str
    stored: StoredPlan
    plan: Plan


def plan_of(session: Session, project_id: str) -> Plan:
    return read_desk(session, project_id).plan


def read_desk(session: Session, project_id: str) -> Desk:
    stored = session.get(StoredPlan, project_id) or StoredPlan(settings={}, secret="", rounds=1, changes=0)
    return Desk(session, project_id, stored, Plan.model_validate(stored.settings))


def lock_desk(session: Session, project_id: str) -> Desk:
    """One lock for all of a project's slots, so that no two changes overlap and none can deadlock.

    It is held until the commit. Lock the project, a member or a read before it, never after.
    """
    stored = session.scalar(_LOCKED, {"project": project_id})
    if stored is None:
        insert_unless_present(session, StoredPlan, project_id=project_id)
        return lock_desk(session, project_id)
    return Desk(session, project_id, stored, Plan.model_validate(stored.settings))
