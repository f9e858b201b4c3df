"""The tables on attention. docs/analysis-methods.md gives their columns."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from readtrace.analysis.attention.traces import POINTER
from readtrace.analysis.language.packing import NONE, STATUSES, Unpacked, seconds
from readtrace.analysis.language.tables import DERIVED, OF_READ, Columns, Said, derived, named
from readtrace.core.parquet import FLAG, INT, REAL, TEXT
from readtrace.reads.tables import schema

_POINT = pa.struct({"t": REAL, "seconds": REAL, "x": REAL, "y": REAL})

# fmt: off
SCHEMAS = {
    "mention_attention": schema(
        **OF_READ, mention=INT, segment_id=TEXT, finding=TEXT, status=TEXT, trace=TEXT, source=TEXT,
        prior=FLAG, parked=FLAG, start=REAL, end=REAL, image_id=TEXT, frame=INT, seconds=REAL,
        elsewhere_s=REAL, x=REAL, y=REAL, box=pa.list_(REAL), points=pa.list_(_POINT),
        heat_cells=pa.list_(INT), heat_seconds=pa.list_(REAL), error_px=REAL, first_attention=REAL, **DERIVED,
    ),
    "finding_attention": schema(
        finding=TEXT, source=TEXT, mentions=INT, reads=INT, timed_reads=INT,
        first_attention_quantiles=pa.list_(REAL), heat=pa.list_(REAL), **DERIVED,
    ),
}
# fmt: on


class Attended:
    def __init__(self, said: Said) -> None:
        self.said, self.attention, self.cells = said, said.unpack("attention"), said.unpack("cells")
        rows = self.attention.rows
        self._mention = said.mentions.firsts[self.attention.read] + rows["mention"]
        self.findings = said.findings.take(self._mention)
        self.statuses = said.mentions.rows["status"][self._mention]
        self.sources = said.texts(self.attention, "source")

    def table(self, method: str) -> pa.Table:
        said, rows, cells = self.said, self.attention.rows, self.cells.rows
        columns: Columns = {
            **said.of_reads(self.attention.read),
            **{name: rows[name] for name in ("mention", "prior", "parked", "frame")},
            **{name: seconds(rows[name]) for name in ("start", "end", "seconds")},
            "segment_id": said.texts(said.mentions, "segment").take(self._mention),
            "finding": self.findings,
            "status": named(STATUSES, self.statuses),
            "trace": pc.if_else(pc.equal(self.sources, POINTER), POINTER, "gaze"),
            "source": self.sources,
            "image_id": said.texts(self.attention, "image"),
            "elsewhere_s": seconds(rows["elsewhere"]),
            "x": rows["place"][:, 0] / 100,
            "y": rows["place"][:, 1] / 100,
            "box": _lists(np.full(len(self._mention), 4), pa.array(rows["box"].ravel() / 100)),
            "points": _lists(rows["points"], _points(said.unpack("points"))),
            "heat_cells": _lists(rows["cells"], pa.array(cells["cell"], INT)),
            "heat_seconds": _lists(rows["cells"], seconds(cells["seconds"])),
            "error_px": pa.array(rows["error"] / 100, mask=rows["error"] == NONE),
            "first_attention": seconds(rows["first"]),
        }
        return derived(columns, method, SCHEMAS["mention_attention"])


def _points(points: Unpacked) -> pa.Array:
    rows = points.rows
    return pa.StructArray.from_arrays(
        [rows["t"] / 1000, rows["seconds"] / 1000, rows["x"] / 100, rows["y"] / 100], fields=list(_POINT)
    )


def _lists(lengths: NDArray[np.integer], values: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(0, lengths.cumsum(dtype=np.int64)).astype(np.int32), values)
