"""One take's chunks become its stretch of the record: audio, and tables on the read's clock. No database."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from readtrace.reads.audio import Samples, decode_take
from readtrace.reads.chunk import SAMPLE_RATE, Chunk, EmptyPane, Event, View
from readtrace.reads.gaze import TakeGaze, has_gaze
from readtrace.reads.gaze_gaps import GazeGap
from readtrace.reads.gaze_places import Screen
from readtrace.reads.pointer_input import SOURCES
from readtrace.reads.tables import GAZE_SCHEMAS, SCHEMAS
from readtrace.reads.view_rows import ImageSizes, pane_view, view_row
from readtrace.signals.clock import fit_clock
from readtrace.signals.places import hold_through_views, place_on_images

Columns = dict[str, Any]

_SCHEMAS = SCHEMAS | GAZE_SCHEMAS
_VIEWS_AT_ONCE = 10_000  # as rows, they take several times the memory
_MIN_GAP_SAMPLES = SAMPLE_RATE // 20  # an encoder's last packet may trail the last anchor by less


@dataclass(frozen=True)
class Gap:
    """Silence that stands in for audio that is missing or was not to be kept, in seconds on the take."""

    start_s: float
    end_s: float
    cause: str


def length_of(chunks: Sequence[Chunk]) -> int:
    """In samples, without stalls."""
    return max(max(chunk.audio_end, max(chunk.header.anchors, default=(0,))[0]) for chunk in chunks)


class TakeRecord:
    def __init__(
        self, chunks: Sequence[Chunk], *, read_id: str, number: int, start_s: float, room_s: float = np.inf
    ) -> None:
        """`room_s` is how much silence its stalls may add."""
        self._chunks, self._read_id, self._number, self.start_s = chunks, read_id, number, start_s
        self.info = chunks[0].header.take
        self.has_gaze = any(map(has_gaze, chunks))
        self._anchors = np.array([a for chunk in chunks for a in chunk.header.anchors]).reshape(-1, 2)
        # A take that was cut off before its first anchor still knows when it began.
        anchors = self._anchors if len(self._anchors) else np.array([[0, self.info.started_ms]])
        self._length = length_of(chunks)
        self._clock = fit_clock(
            anchors[:, 0] / SAMPLE_RATE,
            anchors[:, 1] / 1000,
            audio_length_s=self._length / SAMPLE_RATE,
            latency_s=self.info.input_latency_ms / 1000,
            room_s=room_s,
        )
        self._stalls = [
            (round(stall.audio_s * SAMPLE_RATE), round(stall.length_s * SAMPLE_RATE))
            for stall in self._clock.stalls
        ]
        self._stalled = [0, *accumulate(length for _, length in self._stalls)]  # samples, before each
        self.stalled_s = self._stalled[-1] / SAMPLE_RATE
        self.end_s = start_s + (self._length + self._stalled[-1]) / SAMPLE_RATE

    def audio(self) -> tuple[Samples, list[Gap]]:
        samples, received = decode_take(self._chunks, self._length)
        samples, received = self._with_stalls(samples, False), self._with_stalls(received, True)
        gaps, muted = [], self._muted()
        for start, end, cause in muted:
            start, end = self._after_stalls(start), self._after_stalls(end)
            samples[start:end], received[start:end] = 0, True
            gaps.append(Gap(start / SAMPLE_RATE, end / SAMPLE_RATE, cause))
        for at, length in self._stalls:
            last = bisect_right(muted, at, key=lambda each: each[0]) - 1
            if last < 0 or muted[last][1] <= at:  # in a muted stretch, nothing was lost by it
                at = self._after_stalls(at)
                gaps.append(Gap(at / SAMPLE_RATE, (at + length) / SAMPLE_RATE, "stalled"))
        edges = np.flatnonzero(np.diff(received, prepend=True, append=True)).reshape(-1, 2).tolist()
        gaps += [
            Gap(start / SAMPLE_RATE, end / SAMPLE_RATE, "not_received")
            for start, end in edges
            if end - start >= _MIN_GAP_SAMPLES
        ]
        return samples, gaps

    def gaze(self, gaps: Sequence[Gap]) -> TakeGaze:
        missing = [
            GazeGap(self._event_ms(gap.start_s), self._event_ms(gap.end_s), gap.cause)
            for gap in gaps
            if gap.cause == "not_received"
        ]
        first_ms, last_ms = (self._clock.event_s[[0, -1]] * 1000).round(6).tolist()
        return TakeGaze(self._chunks, recorded=(first_ms, last_ms), not_received=missing)

    def gaze_pieces(self, gaze: TakeGaze, tables: Mapping[str, pa.Table]) -> Iterator[pa.Table]:
        """`tables` are this take's own."""
        for at_ms, columns in gaze.samples(Screen(tables["views"], tables["pointer"], clock="event_ms")):
            yield self._table("gaze", at_ms, columns)

    def tables(
        self, image_sizes: ImageSizes, gaps: Sequence[Gap], gaze: TakeGaze | None = None
    ) -> dict[str, pa.Table]:
        views = sorted((v for chunk in self._chunks for v in chunk.header.views), key=lambda v: v.at_ms)
        pieces = (views[at : at + _VIEWS_AT_ONCE] for at in range(0, len(views) or 1, _VIEWS_AT_ONCE))
        table = pa.concat_tables(
            self._rows("views", [v.at_ms for v in piece], [view_row(v, image_sizes) for v in piece])
            for piece in pieces
        )
        tables = {
            "pointer": self._pointer(views, table, image_sizes),
            "views": table,
            "events": self._events(gaps, gaze),
            "anchors": self._table(
                "anchors", self._anchors[:, 1], {"sample": self._anchors[:, 0].astype(int)}
            ),
        }
        if gaze and (rows := gaze.calibrations(self._t, self.info.time_origin_ms)):
            tables["calibrations"] = self._rows("calibrations", [row.pop("at_ms") for row in rows], rows)
        return tables

    def _pointer(
        self, views: Sequence[View | EmptyPane], shown: pa.Table, image_sizes: ImageSizes
    ) -> pa.Table:
        measured = np.concatenate([chunk.pointer.samples for chunk in self._chunks])
        measured = measured[np.argsort(measured[:, 0], kind="stable")]
        at_ms, row, repeated = hold_through_views(measured[:, 0], np.array([v.at_ms for v in views]))
        screen_x, screen_y, buttons, source = (measured[row, column] for column in range(1, 5))
        del measured
        valid = source != SOURCES.index("left")
        source[repeated & valid] = SOURCES.index("still")
        places = place_on_images(
            at_ms,
            np.where(valid, screen_x, np.nan),
            screen_y,
            [pane_view(view, image_sizes) for view in views],
        )
        on_image = pa.array(places.view, mask=np.isnan(places.x))
        columns = {
            **{name: shown[name].take(on_image) for name in ("image_id", "frame", "pane")},
            "x": pa.array(places.x, from_pandas=True),
            "y": pa.array(places.y, from_pandas=True),
            "screen_x": screen_x,
            "screen_y": screen_y,
            "buttons": buttons.astype(int),
            "source": pa.array(SOURCES).take(source.astype(np.int8)),
            "valid": valid,
        }
        return self._table("pointer", at_ms, columns)

    def _events(self, gaps: Sequence[Gap], gaze: TakeGaze | None) -> pa.Table:
        events = [event for chunk in self._chunks for event in chunk.header.events]
        for gap in gaps:
            data: Columns = {"end": self.start_s + gap.end_s, "cause": gap.cause}
            events.append(Event.model_construct(at_ms=self._event_ms(gap.start_s), kind="gap", data=data))
        if count := sum(chunk.pointer.left_out for chunk in self._chunks):
            data = {"count": count}
            events.append(Event.model_construct(at_ms=self._event_ms(0), kind="pointer_left_out", data=data))
        events += gaze.events(self._t) if gaze else []
        events.sort(key=lambda event: event.at_ms)
        rows = [
            {
                "wall_time": round(self.info.time_origin_ms + event.at_ms),
                "kind": event.kind,
                "data": json.dumps(event.data, ensure_ascii=False),
            }
            for event in events
        ]
        return self._rows("events", [event.at_ms for event in events], rows)

    def _rows(self, name: str, event_ms: ArrayLike, rows: Sequence[Columns]) -> pa.Table:
        if not rows:
            return _SCHEMAS[name].empty_table()
        return self._table(name, event_ms, {key: [row[key] for row in rows] for key in rows[0]})

    def _table(self, name: str, event_ms: ArrayLike, columns: Columns) -> pa.Table:
        raw = np.asarray(event_ms, np.float64)
        shared = {
            "read_id": pa.repeat(self._read_id, len(raw)),
            "take": np.full(len(raw), self._number),
            "t": self._times(raw),
            "event_ms": raw,
        }
        return pa.table(shared | columns, schema=_SCHEMAS[name])

    def _times(self, event_ms: ArrayLike) -> NDArray[np.float64]:
        return np.minimum(self.start_s + self._clock.to_take_s(np.divide(event_ms, 1000)), self.end_s)

    def _t(self, event_ms: float) -> float:
        return float(self._times(event_ms))

    def _event_ms(self, take_s: float) -> float:
        return float(np.interp(take_s, self._clock.take_s, self._clock.event_s)) * 1000

    def _muted(self) -> list[tuple[int, int, str]]:
        """From which sample to which, as captured, and why."""
        changes = sorted((m for chunk in self._chunks for m in chunk.header.mutes), key=lambda m: m[0])
        return [
            (start, min(end, self._length), cause)
            for (start, cause), (end, _) in pairwise([*changes, (self._length, None)])
            if cause and start < min(end, self._length)
        ]

    def _after_stalls(self, sample: int) -> int:
        return sample + self._stalled[bisect_left(self._stalls, (sample,))]

    def _with_stalls(self, values: NDArray[Any], fill: bool) -> NDArray[Any]:
        if not self._stalls:
            return values
        first, *rest = np.split(values, [at for at, _ in self._stalls])
        pieces = [first]
        for (_, length), piece in zip(self._stalls, rest, strict=True):
            pieces += [np.full(length, fill, values.dtype), piece]
        return np.concatenate(pieces)
