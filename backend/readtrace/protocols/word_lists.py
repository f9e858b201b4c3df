"""The words by which an analysis finds what readers said. docs/analysis.md describes them for leads."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from pydantic import Field
from rapidfuzz import process
from rapidfuzz.distance import OSA

from readtrace.protocols.mistakes import Faults, Place, quoted
from readtrace.protocols.parts import Key, Label, Part

GAP = re.compile(r"\.{3}|\u2026")
MAX_GAPS = 2
STOCK_LANGUAGES = ("en", "es")
_PATTERN = re.compile(r"[^\W\d]\*|\*[^\W\d]|\|")  # T2* is a word
_MISSPELT = 0.85

Wordings = Annotated[list[Label], Field(max_length=2000)]


class WordLists(Part):
    """One language's words and phrases, as plain text. `...` in a phrase stands for up to four words.

    English and Spanish have stock lists of all but findings, to which these are added.
    """

    findings: dict[Key, Wordings] = Field(default={}, max_length=500)
    """What each finding is called, by the id of its field or by a new id. A field's label counts too."""
    absent: dict[Key, Wordings] = Field(default={}, max_length=500)
    """What denies a finding with no negation, such as `heart ... normal`."""
    ignore: Wordings = Field(default=[])
    """What only looks like a finding or a cue, such as `pericardial effusion` or `no doubt`."""
    negation_before: Wordings = Field(default=[])
    """Denies the findings that follow, such as `no`."""
    negation_after: Wordings = Field(default=[])
    """Denies the findings before it, such as `not seen`."""
    hedge_before: Wordings = Field(default=[])
    """Doubts the findings that follow, such as `possible`."""
    hedge_after: Wordings = Field(default=[])
    """Doubts the findings before it, such as `cannot be excluded`."""
    considering: Wordings = Field(default=[])
    """Names the findings that follow without a claim, such as `looking for` or `history of`."""
    breaks: Wordings = Field(default=[])
    """Ends the reach of a negation or a hedge, such as `but`."""
    comparison: Wordings = Field(default=[])
    """Shows a comparison with a prior, such as `unchanged`."""
    history: Wordings = Field(default=[])
    """Shows use of the clinical history, such as `presents with`."""

    def entries(self) -> Iterator[tuple[Place, str, str | None, str]]:
        """Each phrase, after its place, its list and its finding."""
        for name, value in self:
            for finding, phrases in value.items() if isinstance(value, dict) else [(None, value)]:
                within = (name, finding) if finding else (name,)
                yield from (((*within, at), name, finding, phrase) for at, phrase in enumerate(phrases))


def faulty_word_lists(by_language: Mapping[str, WordLists], finding_ids: Sequence[str]) -> Faults:
    for language, lists in by_language.items():
        for place, message in _faults(language, lists, finding_ids):
            yield ("word_lists", language, *place), message


def _faults(language: str, lists: WordLists, finding_ids: Sequence[str]) -> Faults:
    if language not in STOCK_LANGUAGES and not (lists.negation_before or lists.negation_after):
        why = f"{quoted(language)} has no stock lists, so every finding would count as present."
        yield (), f"{why} List its negations under `negation_before` or `negation_after`."
    unlisted = [each for each in finding_ids if each not in lists.findings]
    for name, listed in (("findings", lists.findings), ("absent", lists.absent)):
        for key in (key for key in listed if key not in finding_ids):
            others = unlisted if name == "findings" else [*finding_ids, *lists.findings]
            near = process.extractOne(key, others, scorer=OSA.normalized_similarity, score_cutoff=_MISSPELT)
            if near and near[0] != key:
                yield (name, key), f"No finding has the id {quoted(key)}. Did you mean {quoted(near[0])}?"
    ignored = {phrase.casefold() for phrase in lists.ignore}
    for place, name, _, phrase in lists.entries():
        if message := _fault(phrase):
            yield place, f"{quoted(phrase)} {message}"
        elif name not in ("ignore", "comparison", "history") and phrase.casefold() in ignored:
            yield place, f"{quoted(phrase)} is also under `ignore`. Take it out of one of them."


def _fault(phrase: str) -> str | None:
    pieces = GAP.split(phrase)
    if not any(map(str.isalnum, phrase)):
        return "has no letter or digit, and only words are compared."
    if not all(any(map(str.isalnum, piece)) for piece in pieces):
        return "needs a word on each side of `...`."
    if len(pieces) > MAX_GAPS + 1:
        return f"may have `...` at most {MAX_GAPS} times."
    if _PATTERN.search(phrase):
        return "is taken as plain text, not as a pattern. List each wording; plurals are found anyway."
    if re.search(r";|,(?!\d)", phrase):
        return "holds several phrases. Give each an item of its own."
    return None
