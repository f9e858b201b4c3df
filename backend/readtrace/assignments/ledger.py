"""The one place where slots are counted. Callers change assignments, and the counts follow from those."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from readtrace.assignments.draws import position_of
from readtrace.assignments.models import Assignment, AssignmentState, Purpose, ReferenceCase
from readtrace.assignments.plans import Desk, Plan, lock_desk
from readtrace.assignments.rows import Entry, Places, Rows
from readtrace.core.tables import new_id, now
from readtrace.projects.models import Level, Member

BATCH = 500  # cases to a transaction, where a lead changes many
_HOLDING = (AssignmentState.OPEN, AssignmentState.SUBMITTED)
_REFERENCES = select(ReferenceCase.case_id).where(ReferenceCase.case_id.in_(bindparam("cases")))
_WHOSE = select(Assignment.project_id, Assignment.case_id, Assignment.reader_id).filter_by(
    id=bindparam("assignment")
)
_T = TypeVar("_T")


@dataclass
class Page:
    """A case in one round."""

    plan: Plan
    slots: Places
    is_reference: bool
    history: list[Entry]  # the case's, in every round and of every purpose

    def entries(self, *states: AssignmentState) -> list[Entry]:
        round, regular = self.slots.round, Purpose.REGULAR
        return [
            one
            for one in self.history
            if one.state in states and one.round == round and one.purpose == regular
        ]

    def admits(self, level: Level | None) -> bool:
        free, kept_for = self._room()
        return free > 0 and (not kept_for or bool(kept_for & self.plan.quota_bit(level)))

    def is_new_to(self, reader_id: str) -> bool:
        return not any(
            each.state == AssignmentState.SKIPPED
            or (each.round >= self.slots.round and each.state != AssignmentState.EXPIRED)
            for each in self.history
            if each.reader_id == reader_id
        )

    def ask(self, readers: int) -> None:
        self.slots.asked, self.slots.wanted = readers, readers + self.slots.tie_breaks

    def place(self, number: int) -> None:
        slots = self.slots
        slots.position = position_of(self.plan, number, round=slots.round, priority=slots.priority)
        for entry in self.entries(AssignmentState.OPEN):
            entry.position = slots.position

    def take_back(self, entry: Entry) -> None:
        """A slot that was added for this reader goes with them."""
        end(entry)
        if self.slots.wanted > self.slots.asked + self.slots.tie_breaks:
            self.slots.wanted -= 1

    def settle(self) -> None:
        """Reads that have no slot take the free ones, earliest first, before any new reader is asked."""
        held = len(self.entries(*_HOLDING))
        self.slots.wanted = held if self.is_reference else max(held, self.slots.wanted)
        waiting = self.entries(AssignmentState.SURPLUS)
        waiting.sort(key=lambda each: each.last_seen_at.timestamp() if each.last_seen_at else 0)
        while waiting and (admitted := next((each for each in waiting if self.admits(each.level)), None)):
            admitted.state = AssignmentState.SUBMITTED
            waiting.remove(admitted)
        self.slots.free, self.slots.kept_for = self._room()

    def _room(self) -> tuple[int, int]:
        """A slot is kept for a level only once the mix needs every one that is left."""
        holders = self.entries(*_HOLDING)
        free, missing, kept_for = max(self.slots.wanted - len(holders), 0), 0, 0
        for index, quota in enumerate(self.plan.mix):
            if (short := quota.at_least - sum(each.level in quota.levels for each in holders)) > 0:
                missing, kept_for = missing + short, kept_for | 1 << index
        return free, kept_for if 0 < free <= missing else 0


class Ledger:
    """Every round of some cases, and every assignment on them."""

    def __init__(self, desk: Desk, case_ids: Collection[str]) -> None:
        self._desk = desk
        # This also flushes the session.
        self._references = set(desk.session.scalars(_REFERENCES, {"cases": list(case_ids)}))
        self._slots, self._entries = Rows(desk.session, Places, case_ids), Rows(desk.session, Entry, case_ids)
        self.entries = {entry.id: entry for entry in self._entries.items}
        self.history: dict[str, list[Entry]] = defaultdict(list)
        for entry in self._entries.items:
            self.history[entry.case_id].append(entry)
        self.pages = {(slots.case_id, slots.round): self._page(slots) for slots in self._slots.items}

    def page_for(self, case_id: str, round: int, *, number: int) -> Page:
        """A new round has the priority of the case's others."""
        if (case_id, round) not in self.pages:
            others = (self.pages.get((case_id, each)) for each in range(1, self._desk.stored.rounds + 1))
            priority = max((page.slots.priority for page in others if page), default=0)
            self._slots.items.append(slots := Places(case_id, round, self._desk.project_id, 0, priority))
            self.pages[case_id, round] = self._page(slots)
            self.pages[case_id, round].place(number)
        return self.pages[case_id, round]

    def open(self, page: Page, member: Member, *, expires_at: datetime | None) -> Entry:
        """A reader who held it before gets the same assignment back, and so the same read."""
        slots, reader_id = page.slots, member.user_id
        entry = next(
            (one for one in page.history if one.reader_id == reader_id and one.round == slots.round), None
        )
        if entry is None:
            entry = Entry(new_id(), slots.project_id, slots.case_id, slots.round, reader_id)
            page.history.append(entry)
            self._entries.items.append(entry)
        entry.state, entry.purpose = AssignmentState.OPEN, Purpose.REGULAR
        entry.level, entry.position = member.level, slots.position
        entry.expires_at, entry.queued, entry.reserved = expires_at, expires_at is None, False
        return entry

    def close(self, *, offers_more: bool) -> None:
        changes = self._desk.stored.changes
        for page in self.pages.values():
            slots = page.slots
            free, kept_for = slots.free, slots.kept_for
            page.settle()
            if offers_more or slots.free > free or (slots.free and slots.kept_for != kept_for):
                slots.changed = changes = changes + 1
        self._slots.save()
        self._entries.save()
        self._desk.stored.changes = changes

    def _page(self, slots: Places) -> Page:
        return Page(self._desk.plan, slots, slots.case_id in self._references, self.history[slots.case_id])


@contextmanager
def ledger_of(desk: Desk, case_ids: Collection[str], *, offers_more: bool = True) -> Iterator[Ledger]:
    """Settled and saved on leaving. The desk must be locked.

    The cases are stamped as changed, which sends readers back to them. With `offers_more` false, only those
    are whose slots have become free or are kept for other levels.
    """
    ledger = Ledger(desk, case_ids)
    yield ledger
    ledger.close(offers_more=offers_more)


@contextmanager
def entry_of(
    session: Session, assignment_id: str, *, offers_more: bool
) -> Iterator[tuple[Ledger, Entry, Member]]:
    """One assignment and its reader, as they are once the desk is locked."""
    project_id, case_id, reader_id = session.execute(_WHOSE, {"assignment": assignment_id}).one()
    with ledger_of(lock_desk(session, project_id), [case_id], offers_more=offers_more) as ledger:
        member = session.get_one(Member, (project_id, reader_id), populate_existing=True)
        yield ledger, ledger.entries[assignment_id], member


def end(entry: Entry) -> None:
    """With a deadline in the past, it does not come back when an excluded reader is restored."""
    entry.state, entry.expires_at = AssignmentState.EXPIRED, now()


def batches(items: Sequence[_T], size: int = BATCH) -> Iterator[Sequence[_T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
