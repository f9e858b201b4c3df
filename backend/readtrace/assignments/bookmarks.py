"""Where to start looking in a lane, so that what a reader has passed over once is not searched again.

A case before a bookmark can come back on offer in three ways: its slots change, its wash-out ends, or an
image is released. The first two are looked up by case, and the last voids the bookmark.
"""

from collections.abc import Collection, Iterable

from sqlalchemy import bindparam, func, select

from readtrace.assignments.draws import FIRST, LAST
from readtrace.assignments.models import Assignment, Bookmark, Slots
from readtrace.assignments.offers import THEIRS, Lane
from readtrace.assignments.prospects import Offer, Prospects
from readtrace.cases.holds_models import Decision
from readtrace.cases.models import Image

_MOST_LOOKED_UP = 1000  # past this, a search from the start is as quick
_MARKS = select(Bookmark).filter_by(project_id=bindparam("project"), reader_id=bindparam("reader"))
_HELD = select(func.count()).where(Image.project_id == bindparam("project"), Image.hold.is_not(None))
_DECIDED = select(func.count()).where(Decision.project_id == bindparam("project"))
_STATE_OF_HOLDS = select(_HELD.scalar_subquery(), _DECIDED.scalar_subquery())


class Bookmarks:
    def __init__(self, prospects: Prospects) -> None:
        self._prospects, self._session, self._desk = prospects, prospects.session, prospects.desk
        self._key = {"project_id": self._desk.project_id, "reader_id": prospects.member.user_id}
        self._marks: dict[int, Bookmark] = {mark.lane: mark for mark in prospects.ask(_MARKS).scalars()}
        self._holds = "/".join(map(str, prospects.ask(_STATE_OF_HOLDS).one()))

    def start(self, lane: Lane) -> int:
        mark = self._marks.get(lane.number)
        if mark is None or mark.holds != self._holds:
            return FIRST
        changed = self._desk.stored.changes - mark.changes
        if changed > _MOST_LOOKED_UP:
            return FIRST
        cases = [*(self._changed_since(mark) if changed else ()), *self._washed_out_since(mark)]
        if len(cases) > _MOST_LOOKED_UP:
            return FIRST
        return min([mark.position, *(offer.position for offer in self._prospects.among(lane, cases))])

    def first(self, lane: Lane, *, but: Collection[str]) -> Offer | None:
        """The first offer of a case other than these. It moves the bookmark, so the desk must be locked."""
        offer = self._prospects.first(lane, self.start(lane))
        mark = self._marks.setdefault(lane.number, Bookmark(**self._key, lane=lane.number))
        mark.position, mark.holds = offer.position if offer else LAST, self._holds
        mark.changes, mark.washed_out = self._desk.stored.changes, self._prospects.washed_out
        self._session.add(mark)
        return (
            self._prospects.first(lane, offer.position, but=but) if offer and offer.case_id in but else offer
        )

    def _changed_since(self, mark: Bookmark) -> Iterable[str]:
        own = Slots.project_id == mark.project_id
        return self._session.scalars(select(Slots.case_id).where(own, Slots.changed > mark.changes))

    def _washed_out_since(self, mark: Bookmark) -> Iterable[str]:
        if self._desk.stored.rounds == 1:
            return ()
        between = Assignment.last_seen_at.between(mark.washed_out, self._prospects.washed_out)
        ended = select(Assignment.case_id).where(THEIRS, between)
        return self._prospects.ask(ended.limit(_MOST_LOOKED_UP + 1)).scalars()
