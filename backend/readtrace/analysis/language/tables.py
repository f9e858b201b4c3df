"""The tables on language. docs/analysis-methods.md gives their columns."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from readtrace.analysis.language.packing import (
    CUE_KINDS,
    NONE,
    PART_NAME,
    STATES,
    STATUSES,
    Batch,
    TextState,
    Unpacked,
    seconds,
)
from readtrace.analysis.sample import SampledRead
from readtrace.core.parquet import FLAG, INT, REAL, TEXT
from readtrace.reads.tables import schema

DERIVED = {"machine_derived": FLAG, "method": TEXT}
OF_READ = {"read_id": TEXT, "case_id": TEXT, "transcript_id": TEXT, "found_in": TEXT}
_SAID = {"segment_id": TEXT, "word_start": INT, "word_end": INT, "start": REAL, "end": REAL}

# fmt: off
SCHEMAS = {
    "mentions": schema(
        **OF_READ, mention=INT, finding=TEXT, status=TEXT, hedged=FLAG, **_SAID, translation_flagged=FLAG,
        **DERIVED,
    ),
    "language_cues": schema(**OF_READ, kind=TEXT, **_SAID, **DERIVED),
    "language_reads": schema(
        **OF_READ, not_searched=TEXT, language=TEXT, words=INT, mentions=INT, hedge_cues=INT,
        comparison_cues=INT, history_cues=INT, prior_opened=FLAG, context_shown=FLAG, **DERIVED,
    ),
    "word_lists": schema(language=TEXT, list=TEXT, finding=TEXT, phrase=TEXT, origin=TEXT, method=TEXT),
}
# fmt: on

SEARCHED = (TextState.SOURCE, TextState.TRANSLATION)
Columns = dict[str, pa.Array | NDArray[np.generic]]


def named(names: Sequence[str | None], numbers: NDArray[np.integer]) -> pa.Array:
    return pa.array(names, TEXT).take(numbers)


def derived(columns: Columns, method: str, shape: pa.Schema) -> pa.Table:
    count = len(next(iter(columns.values())))
    return pa.table(
        columns | {"machine_derived": pa.repeat(True, count), "method": pa.repeat(method, count)}, shape
    )


class Said(Batch):
    """Of reads, each after its case's id."""

    def __init__(self, reads: Sequence[tuple[str, SampledRead]]) -> None:
        super().__init__([read.digests[PART_NAME] for _, read in reads])
        self.reads, self.mentions = self.unpack("reads"), self.unpack("mentions")
        self.findings = self.texts(self.mentions, "finding")
        self._of_reads = {
            "read_id": pa.array([read.id for _, read in reads], TEXT),
            "case_id": pa.array([case_id for case_id, _ in reads], TEXT),
            "transcript_id": self.texts(self.reads, "transcript"),
            "found_in": named(
                [each if each in SEARCHED else None for each in STATES], self.reads.rows["state"]
            ),
        }

    @cached_property
    def cues(self) -> Unpacked:
        return self.unpack("cues")

    @cached_property
    def is_searched(self) -> NDArray[np.bool_]:
        return np.asarray(self._of_reads["found_in"].is_valid())

    @cached_property
    def cue_counts(self) -> dict[str, NDArray[np.intp]]:
        """For each read."""
        kinds, count = self.cues.rows["kind"], len(self.reads.read)
        return {
            kind: np.bincount(self.cues.read[kinds == at], minlength=count)
            for at, kind in enumerate(CUE_KINDS)
        }

    def of_reads(self, numbers: NDArray[np.intp]) -> Columns:
        return {name: column.take(numbers) for name, column in self._of_reads.items()}

    def tables(self, method: str) -> dict[str, pa.Table]:
        mentions, reads = self.mentions.rows, self.reads.rows
        counts = {f"{kind}_cues": each for kind, each in self.cue_counts.items()}
        counts |= {
            "words": reads["words"],
            "mentions": np.bincount(self.mentions.read, minlength=len(self.reads.read)),
        }
        columns: dict[str, Columns] = {
            "mentions": self._said(self.mentions)
            | {
                "mention": np.arange(len(self.findings)) - self.mentions.firsts[self.mentions.read],
                "finding": self.findings,
                "status": named(STATUSES, mentions["status"]),
                "hedged": mentions["hedged"],
                "translation_flagged": mentions["flagged"],
            },
            "language_cues": self._said(self.cues) | {"kind": named(CUE_KINDS, self.cues.rows["kind"])},
            "language_reads": self.of_reads(self.reads.read)
            | {name: pa.array(each, mask=~self.is_searched) for name, each in counts.items()}
            | {
                "not_searched": named(
                    [None if each in SEARCHED else each for each in STATES], reads["state"]
                ),
                "language": self.texts(self.reads, "language"),
                "prior_opened": reads["prior_opened"],
                "context_shown": reads["context_shown"],
            },
        }
        return {name: derived(each, method, SCHEMAS[name]) for name, each in columns.items()}

    def _said(self, found: Unpacked) -> Columns:
        rows = found.rows
        words = {name: pa.array(rows[name], mask=rows[name] == NONE) for name in ("word_start", "word_end")}
        times = {name: seconds(rows[name]) for name in ("start", "end")}
        return {**self.of_reads(found.read), "segment_id": self.texts(found, "segment"), **words, **times}
