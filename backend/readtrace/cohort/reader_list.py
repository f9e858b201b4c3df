"""A project's members, each with their volume and the quality of their reads."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter
from sqlalchemy import ColumnElement, case, false, func, select
from sqlalchemy.orm import Session

from readtrace.accounts.models import User
from readtrace.accounts.project_links import has_entered
from readtrace.cases.search import fold
from readtrace.cohort.paging import Page, Paging, cut, last_key
from readtrace.cohort.reader_figures import FIGURES
from readtrace.projects.models import Level, Member, Role
from readtrace.quality.flag_models import Flag, FlagKind

ReaderStanding = Literal[
    "withdrawn", "removed", "excluded", "deactivated", "not_qualified", "invited", "active"
]
Sort = Literal["name", "counted", "skipped", "duration", "flags", "gold", "last_read"]

STANDING = case(
    (Member.withdrawn_at.is_not(None), "withdrawn"),
    (Member.removed_at.is_not(None), "removed"),
    (Member.excluded_at.is_not(None), "excluded"),
    (User.deactivated_at.is_not(None), "deactivated"),
    (Member.qualified == false(), "not_qualified"),
    (~has_entered(Member.project_id), "invited"),
    else_="active",
)
_SORTS: dict[Sort, ColumnElement[Any]] = {
    "counted": FIGURES["counted"],
    "skipped": FIGURES["skipped"],
    "duration": FIGURES["mean_duration_s"],
    "flags": 1.0 * FIGURES["flagged"] / func.nullif(FIGURES["assessed"], 0),
    "gold": 1.0 * FIGURES["gold_correct"] / func.nullif(FIGURES["gold_asked"], 0),
    "last_read": FIGURES["last_read_at"],
}
_Key = tuple[bool, float, str, str]
_KEY = TypeAdapter(_Key)


class ReaderFilter(BaseModel):
    search: str | None = Field(None, max_length=300, description="Parts of a name or an email address.")
    standing: ReaderStanding | None = None
    sort: Sort = "name"
    descending: bool = False


class ReaderRow(BaseModel):
    user_id: str
    name: str
    email: str
    role: Role
    country: str | None
    level: Level | None
    standing: ReaderStanding
    is_excluded: bool  # whatever their standing
    counted: int = Field(description="Reads that fill a slot.")
    surplus: int
    gold: int
    qualification: int
    excluded: int
    skipped: int
    mean_duration_s: float | None
    last_read_at: datetime | None
    assessed: int = Field(description="Reads that have been checked for flags.")
    flagged: int
    flags: dict[FlagKind, int]
    gold_marked: int = Field(description="Gold reads with a point at stake.")
    gold_asked: int
    gold_correct: int


class Person(NamedTuple):
    user_id: str
    name: str


_ROWS = select(
    *(Member.user_id, User.name, User.email, Member.role, Member.country, Member.level),
    Member.excluded_at.is_not(None).label("is_excluded"),
    *(figure.label(name) for name, figure in (FIGURES | {"standing": STANDING}).items()),
).join_from(Member, User, Member.user_id == User.id)


def find_members(
    session: Session, project_id: str, text: str, *conditions: ColumnElement[bool], by_email: bool
) -> list[Person]:
    """Those in whose name every word occurs. The databases disagree on case, and know nothing of accents."""
    people = select(User.id, User.name, User.email).join(Member, Member.user_id == User.id)
    rows = session.connection().execute(people.where(Member.project_id == project_id, *conditions)).all()
    for word in fold(text).split():
        rows = [row for row in rows if word in fold(row[1]) or (by_email and word in row[2])]
    return [Person(user_id, name) for user_id, name, _ in rows]


def list_readers(session: Session, project_id: str, chosen: ReaderFilter, paging: Paging) -> Page[ReaderRow]:
    """Sorting by a figure works that figure out for everybody; those who have none come last."""
    standing = [STANDING.in_([chosen.standing])] if chosen.standing else []
    people = find_members(session, project_id, chosen.search or "", *standing, by_email=True)
    keys = _sort_keys(session, project_id, chosen.sort, people, descending=chosen.descending)
    if paging.after:
        last = last_key(paging.after, _KEY)
        keys = [key for key in keys if (key < last if chosen.descending else key > last)]
    page, after = cut(keys, paging, lambda key: key)
    ids = [user_id for *_, user_id in page]
    found = session.execute(_ROWS.where(Member.project_id == project_id, Member.user_id.in_(ids))).mappings()
    rows = {row["user_id"]: row for row in found}
    flags: dict[str, dict[FlagKind, int]] = {user_id: {} for user_id in ids}
    for user_id, kind, times in flag_counts(session, project_id, Flag.reader_id.in_(ids)):
        flags[user_id][kind] = times
    items = [ReaderRow(**rows[user_id], flags=flags[user_id]) for user_id in ids]
    return Page(items=items, next=after, total=len(people))


def flag_counts(
    session: Session, project_id: str, *conditions: ColumnElement[bool]
) -> Sequence[tuple[str, FlagKind, int]]:
    counts = select(Flag.reader_id, Flag.kind, func.count()).where(Flag.project_id == project_id, *conditions)
    return session.connection().execute(counts.group_by(Flag.reader_id, Flag.kind)).all()


def _sort_keys(
    session: Session, project_id: str, sort: Sort, people: list[Person], *, descending: bool
) -> list[_Key]:
    figures = {}
    if sort != "name":
        found = session.execute(select(Member.user_id, _SORTS[sort]).filter_by(project_id=project_id))
        figures = {
            user_id: figure.timestamp() if isinstance(figure, datetime) else float(figure)
            for user_id, figure in found
            if figure is not None
        }
    keys = [((id_ in figures) == descending, figures.get(id_, 0.0), fold(name), id_) for id_, name in people]
    return sorted(keys, reverse=descending)
