"""Which findings a negation, a hedge or a question reaches. See docs/analysis-methods.md."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from readtrace.analysis.language.clauses import CUES, Clause
from readtrace.analysis.language.matching import Match

Effect = Literal["negation", "hedge", "considering"]

REACH_WORDS = 12  # within a clause. Speech may come with no punctuation
MAX_ITEMS = 20  # of a list

_FORWARD: dict[str, Effect] = {
    "negation_before": "negation",
    "hedge_before": "hedge",
    "considering": "considering",
}
_BACKWARD: dict[str, Effect] = {"negation_after": "negation", "hedge_after": "hedge"}


class Scopes:
    def __init__(self, clauses: Sequence[Clause], *, has_grammar: bool) -> None:
        self._clauses, self._has_grammar = clauses, has_grammar
        self.effects: defaultdict[Match, set[Effect]] = defaultdict(set)
        for number, clause in enumerate(clauses):
            if clause.is_question:
                for found in self._behind(number, clause.end):
                    self.effects[found].add("considering")
            for cue in (mark for mark in clause.marks if mark.is_in(*CUES)):
                self._apply(number, cue)
        for number, clause in enumerate(clauses):
            if number and clause.joiner == "or" and not self._denies_change(number):
                self._alternatives(clauses[number - 1], clause)

    def _apply(self, number: int, cue: Match) -> None:
        forward, backward = (
            {to for name, to in way.items() if cue.is_in(name)} for way in (_FORWARD, _BACKWARD)
        )
        ahead = list(self._ahead(number, cue)) if forward else []
        own = self._clauses[number]
        if backward and (not forward or (not set(ahead) & set(own.named) and _ends(own, cue))):
            behind = list(self._behind(number, cue.at[0])) or self._answered(number, cue)
            for found in behind:
                self.effects[found] |= backward
        else:
            for found in ahead:
                self.effects[found] |= forward

    def _ahead(self, number: int, cue: Match) -> Iterator[Match]:
        clause = self._clauses[number]
        if cue.at[-1] + 1 == clause.end:  # "No, that is an effusion."
            return
        following = self._clauses[number + 1 : number + 1 + MAX_ITEMS]
        yield from _reached(clause, cue.at[-1] + 1, following)
        for at, clause in enumerate(following):
            if not self._is_item(clause, following[at + 1 :]):
                return
            yield from _reached(clause, clause.start, following[at + 1 :])

    def _is_item(self, clause: Clause, rest: Sequence[Clause]) -> bool:
        """Of the list that is running, and no statement of its own."""
        if clause.joiner in ("stop", "break") or clause.has("openers"):
            return False
        if clause.joiner == "or":
            return True
        if not self._has_grammar:
            return bool(clause.named) and clause.named[0].at[0] == clause.start
        if clause.is_statement:
            return False
        closing = next((each for each in rest if each.joiner != "comma" or each.is_statement), None)
        return not clause.has("describing") or (
            clause.joiner == "comma" and closing is not None and closing.joiner == "or"
        )

    def _behind(self, number: int, before: int) -> Iterator[Match]:
        clause = self._clauses[number]
        links = [mark.at[0] for mark in clause.marks if mark.is_in("linking") and mark.at[0] < before]
        since = max([before - REACH_WORDS, *links])
        own = [found for found in clause.named if since <= found.at[0] < before]
        yield from own[:1] if _is_placed(clause, own) else own
        is_list = False
        for earlier in (
            reversed(self._clauses[max(number - MAX_ITEMS, 0) : number]) if own and not links else ()
        ):
            is_list = clause.joiner in ("and", "or") or (is_list and clause.joiner == "comma")
            if not is_list or (earlier.is_statement and not self._clauses[number].is_question):
                return
            yield from earlier.named
            clause = earlier

    def _answered(self, number: int, cue: Match) -> list[Match]:
        """By a cue with no subject of its own: "Pneumothorax? No.", "an effusion, which has resolved"."""
        clause = self._clauses[number]
        plain = {at for mark in clause.marks if mark.is_in("verbs", "openers", "pronouns") for at in mark.at}
        if not number or clause.is_question or cue.at[0] - clause.start > sum(at < cue.at[0] for at in plain):
            return []
        earlier = self._clauses[number - 1]
        found = list(self._behind(number - 1, earlier.end))
        if clause.joiner == "stop" and cue.at[0] == clause.start:
            return [each for each in found if "considering" in self.effects[each]]
        return [each for each in found if each is found[-1] or "considering" in self.effects[each]]

    def _denies_change(self, number: int) -> bool:
        """In "no change in the nodule or the effusion", both are there."""
        before = self._clauses[max(number - MAX_ITEMS, 0) : number]
        for at in reversed(range(len(before))):
            if before[at].has("unchanged"):
                return True
            if before[at].joiner not in ("comma", "or"):
                is_broken = at > 0 and before[at].joiner == "break"
                return is_broken and before[at - 1].has("negation_before") and not before[at - 1].named
        return False

    def _alternatives(self, first: Clause, second: Clause) -> None:
        """In "atelectasis or pneumonia", neither is claimed."""
        if first.named and second.named and not second.has("openers"):
            for found in (first.named[-1], second.named[0]):
                if not self.effects[found]:
                    self.effects[found].add("hedge")


def _ends(clause: Clause, cue: Match) -> bool:
    after = cue.at[-1] + 1
    return after == clause.end or any(mark.at[0] == after and mark.is_in("trailing") for mark in clause.marks)


def _is_placed(clause: Clause, found: Sequence[Match]) -> bool:
    """In "the calcification in the nodule is not seen", the nodule is only the place."""
    between = range(found[0].at[-1], found[-1].at[0]) if found else ()
    return any(mark.is_in("placing") and mark.at[0] in between for mark in clause.marks)


def _reached(clause: Clause, start: int, rest: Sequence[Clause]) -> Iterator[Match]:
    is_listing = bool(rest) and rest[0].joiner == "or"
    marks = {mark.at[0]: mark for mark in clause.marks}
    named = {found.at[-1]: found for found in clause.named}
    is_place, has_object = False, False
    for at in range(start, min(clause.end, start + REACH_WORDS)):
        if mark := marks.get(at):
            begins_anew = at - 1 in named and mark.is_in("describing") and not is_listing
            if has_object and (begins_anew or mark.is_in("openers")):  # where a comma would be
                return
            if mark.is_in("placing", "linking", "hedge_before"):
                is_place = mark.is_in("placing")
        if at in named and not is_place:
            has_object = True
            yield named[at]
