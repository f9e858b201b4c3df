"""From chosen words to a stretch of time, and from that to the same words in every other text."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from readtrace.signals.pointing import Stretch
from readtrace.transcripts.redaction.words import TOKEN, UNSPACED, bare, is_alike, placeholder, reaches
from readtrace.transcripts.speech import SpokenWord

# By how a word was timed. docs/reviewing.md sets these against the errors that were measured.
PADDING_S = {"ctc": 0.15}
OTHER_PADDING_S, ESTIMATED_PADDING_S = 0.3, 0.5
INTO_A_PAUSE_S = 0.7  # a word before a pause is drawn out, and silencing a pause costs nothing
_NEAR_S = 1.0  # two versions may disagree by this much about when a word was said
_SPARE_WORDS = 2
# A character of a script without spaces, or else a word.
_ATOM = re.compile(f"{re.escape(TOKEN)}|[{UNSPACED}]|(?:(?!{re.escape(TOKEN)})[^\\s{UNSPACED}])+")


@dataclass(frozen=True)
class Cut:
    words: Stretch
    silence: Stretch
    spellings: frozenset[str]  # bare, as are the neighbours
    neighbours: frozenset[str]
    duration_s: float


def cut_for(words: Sequence[SpokenWord], chosen: range, duration_s: float) -> Cut:
    """`words` are all of one version."""
    spans = reaches(words, duration_s)
    padded = [(spans[at][0] - _padding_s(words[at]), spans[at][1] + _padding_s(words[at])) for at in chosen]
    said = min(spans[at][0] for at in chosen), max(spans[at][1] for at in chosen)
    before_s = max((word.end_s for word in words[: chosen.start] if not word.unspoken), default=0)
    after_s = min((word.start_s for word in words[chosen.stop :] if not word.unspoken), default=duration_s)
    padded.append((max(before_s, said[0] - INTO_A_PAUSE_S), min(after_s, said[1] + INTO_A_PAUSE_S)))
    start_s, end_s = round(min(span[0] for span in padded), 3), round(max(span[1] for span in padded), 3)
    silence = min(max(start_s, 0), duration_s), min(end_s, duration_s)
    near = [at for at, span in enumerate(spans) if _gap_s(span, silence) < _NEAR_S and at not in chosen]
    return Cut(
        words=said,
        silence=silence,
        spellings=frozenset(bare(words[at].text) for at in chosen if TOKEN not in words[at].text),
        neighbours=frozenset(bare(words[at].text) for at in near),
        duration_s=duration_s,
    )


def words_in(cut: Cut, words: Sequence[SpokenWord]) -> set[int]:
    """In another version, which may spell the name otherwise, and time it a little otherwise."""
    found = set()
    for at, (word, span) in enumerate(zip(words, reaches(words, cut.duration_s), strict=True)):
        if word.redacted or _gap_s(span, cut.silence) > _NEAR_S:
            continue
        silenced = _gap_s(span, cut.words) < 0 or cut.silence[0] <= sum(span) / 2 <= cut.silence[1]
        if is_alike(word.text, cut.spellings) or (silenced and bare(word.text) not in cut.neighbours):
            found.add(at)
    return found


def untimed_without(
    text: str,
    base: Sequence[SpokenWord],
    gone: Collection[int],
    cut: Cut,
    spellings: Collection[str],
    *,
    live: bool,
) -> str:
    """A correction that has no times, by comparison with the version that it was made from.

    Whatever was typed over or beside the words that are `gone` goes too. Of a long rewrite that is
    `live`, only likely words go: its timing is still to come, and finds the rest.
    """
    old = [
        (at, bare(atom)) for at, word in enumerate(base) for atom in _ATOM.findall(word.text) if bare(atom)
    ]
    new = [found for found in _ATOM.finditer(text) if bare(found[0])]
    hidden: set[int] = set()
    matcher = SequenceMatcher(None, [atom for _, atom in old], [bare(found[0]) for found in new])
    for change, first, past, new_first, new_past in matcher.get_opcodes():
        typed = range(new_first, new_past)
        if change == "equal":
            hidden |= {number for number, (at, _) in zip(typed, old[first:past], strict=True) if at in gone}
            continue
        hidden |= {number for number in typed if is_alike(new[number][0], spellings)}
        from_s = base[old[first - 1][0]].end_s if first else 0
        until_s = base[old[past][0]].start_s if past < len(old) else cut.duration_s
        replaced = sum(at in gone for at, _ in old[first:past])
        beside = change == "insert" and any(at in gone for at, _ in old[max(first - 1, 0) : past + 1])
        touches = replaced or beside or _gap_s((from_s, until_s), cut.words) < 0
        if touches and not (live and len(typed) > max(replaced, 1) + _SPARE_WORDS):
            hidden.update(typed)
    for found in (new[number] for number in sorted(hidden, reverse=True)):
        text = text[: found.start()] + placeholder(found[0]) + text[found.end() :]
    return text


def _padding_s(word: SpokenWord) -> float:
    return (
        ESTIMATED_PADDING_S
        if word.estimated or word.unspoken
        else PADDING_S.get(word.method, OTHER_PADDING_S)
    )


def _gap_s(one: Stretch, other: Stretch) -> float:
    """Negative where they overlap."""
    return max(one[0], other[0]) - min(one[1], other[1])
