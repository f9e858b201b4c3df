"""Slots and assignments as plain objects. For many cases these are several times quicker than the ORM's."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import datetime
from operator import attrgetter
from typing import Any, Generic, TypeVar

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from readtrace.assignments.models import Assignment, AssignmentState, Purpose, Slots
from readtrace.projects.models import Level


@dataclass(slots=True)
class Places:
    """A row of `Slots`."""

    case_id: str
    round: int
    project_id: str
    position: int
    priority: int = 0
    asked: int = 0
    tie_breaks: int = 0
    wanted: int = 0
    free: int = 0
    kept_for: int = 0
    changed: int = 0


@dataclass(slots=True)
class Entry:
    """A row of `Assignment`."""

    id: str
    project_id: str
    case_id: str
    round: int
    reader_id: str
    position: int = 0
    state: AssignmentState = AssignmentState.OPEN
    purpose: Purpose = Purpose.REGULAR
    level: Level | None = None
    exclusion: str | None = None
    expires_at: datetime | None = None
    queued: bool = False
    reserved: bool = False
    last_seen_at: datetime | None = None

    @property
    def is_waiting(self) -> bool:
        """It is the reader's, and not on their screen."""
        return self.state == AssignmentState.OPEN and (self.queued or self.reserved)


_Row = TypeVar("_Row", Places, Entry)


class _Statements:
    """Built once for each table."""

    def __init__(self, kind: type[Places | Entry], model: type[Slots | Assignment]) -> None:
        table, self.model = model.metadata.tables[model.__tablename__], model
        self.names = [field.name for field in fields(kind)]
        self.key = [(f"old_{column.name}", self.names.index(column.name)) for column in table.primary_key]
        self.select = select(*table.c[*self.names]).where(table.c.case_id.in_(bindparam("cases")))
        self.update = update(table).where(
            *(each == bindparam(f"old_{each.name}") for each in table.primary_key)
        )
        self.insert = insert(table)


_STATEMENTS = {Places: _Statements(Places, Slots), Entry: _Statements(Entry, Assignment)}


class Rows(Generic[_Row]):
    """A table's rows for some cases. `save` writes what has changed in `items`, and what was appended."""

    def __init__(self, session: Session, kind: type[_Row], case_ids: Collection[str]) -> None:
        self._session, self._statements = session, _STATEMENTS[kind]
        self._loaded = session.connection().execute(self._statements.select, {"cases": list(case_ids)}).all()
        self.items: list[_Row] = [kind(*row) for row in self._loaded]

    def save(self) -> None:
        connection, statements = self._session.connection(), self._statements
        names, values_of = statements.names, attrgetter(*statements.names)
        edits: dict[tuple[str, ...], list[dict[str, Any]]] = defaultdict(list)
        for item, old in zip(self.items, self._loaded, strict=False):
            if (new := values_of(item)) != old:
                edit = {name: a for name, a, b in zip(names, new, old, strict=True) if a != b}
                edits[tuple(edit)].append(edit | {name: old[index] for name, index in statements.key})
        for alike in edits.values():
            connection.execute(statements.update, alike)
        if added := self.items[len(self._loaded) :]:
            rows = [dict(zip(names, values_of(item), strict=True)) for item in added]
            connection.execute(statements.insert, rows)
        for stale in [each for each in self._session if isinstance(each, statements.model)]:
            self._session.refresh(stale)
