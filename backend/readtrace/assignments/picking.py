"""Choosing a new case for a reader: a qualification case, a gold one, one by name, or one from the pool."""

from collections.abc import Collection

from sqlalchemy import bindparam, select

from readtrace.assignments.bookmarks import Bookmarks
from readtrace.assignments.draws import is_gold_turn, priority_at
from readtrace.assignments.entry import WhyNone, must_qualify
from readtrace.assignments.ledger import ledger_of
from readtrace.assignments.models import Assignment, AssignmentState, Purpose, Turns
from readtrace.assignments.offers import FIRST_RESERVED, NAMED, REFERENCES, Lane
from readtrace.assignments.priors import earlier_cases
from readtrace.assignments.prospects import Offer, Prospects
from readtrace.core.tables import now

_CASES_OF = select(Assignment.case_id).where(Assignment.id.in_(bindparam("busy")))


class Picker:
    """The desk must be locked. The cases of the `busy` assignments are passed over."""

    def __init__(self, prospects: Prospects, busy: Collection[str]) -> None:
        self._prospects, self._desk, self._session = prospects, prospects.desk, prospects.session
        self._reader_id = prospects.member.user_id
        self._busy = self._session.scalars(_CASES_OF, {"busy": list(busy)}).all() if busy else []

    def pick(self, *, may_displace: bool) -> Assignment | WhyNone:
        prospects = self._prospects
        if must_qualify(prospects):
            return self._take_reference(Purpose.QUALIFICATION) or "marking"
        marks = Bookmarks(prospects)
        if named := marks.first(NAMED, but=self._busy):
            return self._gold() or self._take_named(self._oldest(named, [NAMED]))
        if not prospects.room(1):
            return "wash_out" if prospects.is_washing_out(by_name=True) else "cap"
        if free := [offer for lane in prospects.pool if (offer := marks.first(lane, but=self._busy))]:
            first = min(free, key=lambda offer: offer.position)
            return self._gold() or self._take_slot(self._oldest(first, prospects.pool, as_urgent=True))
        if may_displace and (theirs := prospects.ask(FIRST_RESERVED, but=self._busy).first()):
            return self._gold() or self._take_slot(
                Offer(theirs.case_id, theirs.round, 0), displaced=theirs.id
            )
        return "wash_out" if prospects.is_washing_out(by_name=False) else "done"

    def _gold(self) -> Assignment | None:
        """Takes a turn. Gold cases come only before regular ones, so the last cases are not all gold."""
        key = {"project_id": self._desk.project_id, "reader_id": self._reader_id}
        turns = self._session.get(Turns, key) or Turns(**key, taken=0)
        is_gold = is_gold_turn(self._desk.plan, self._desk.stored.secret, self._reader_id, turns.taken)
        turns.taken += 1
        self._session.add(turns)
        return self._take_reference(Purpose.GOLD) if is_gold else None

    def _oldest(self, offer: Offer, lanes: list[Lane], *, as_urgent: bool = False) -> Offer:
        """A case's priors go first, since the reader could not be given them afterwards."""
        earlier = [each for each in earlier_cases(self._session, offer.case_id) if each not in self._busy]
        found = [each for lane in lanes for each in self._prospects.among(lane, earlier)]
        if as_urgent:
            found = [each for each in found if priority_at(each.position) >= priority_at(offer.position)]
        return min(found, key=lambda each: (each.round, earlier.index(each.case_id)), default=offer)

    def _take_named(self, offer: Offer) -> Assignment:
        assignment = self._session.scalars(select(Assignment).filter_by(**self._key(offer))).one()
        assignment.queued = False
        return assignment

    def _take_slot(self, offer: Offer, *, displaced: str | None = None) -> Assignment:
        """The holder of a reservation has not seen the case, and must claim it before they can."""
        with ledger_of(self._desk, [offer.case_id], offers_more=displaced is not None) as ledger:
            if displaced:
                ledger.entries[displaced].state = AssignmentState.EXPIRED
            entry = ledger.open(
                ledger.pages[offer.case_id, offer.round], self._prospects.member, expires_at=now()
            )
        return self._session.get_one(Assignment, entry.id)

    def _take_reference(self, purpose: Purpose) -> Assignment | None:
        first = self._prospects.first(REFERENCES[purpose], but=self._busy)
        if first is None:
            return None
        offer = self._oldest(first, [REFERENCES[purpose]])
        assignment = self._session.scalar(select(Assignment).filter_by(**self._key(offer)))
        assignment = assignment or Assignment(project_id=self._desk.project_id, **self._key(offer))
        assignment.state, assignment.purpose = AssignmentState.OPEN, purpose
        assignment.position, assignment.expires_at, assignment.queued = offer.position, None, False
        self._session.add(assignment)
        self._session.flush()
        return assignment

    def _key(self, offer: Offer) -> dict[str, object]:
        return {"case_id": offer.case_id, "reader_id": self._reader_id, "round": offer.round}
