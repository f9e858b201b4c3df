"""A read's fixations. They are derived from its record, and a copy by the latest method is kept."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import structlog
from sqlalchemy import select, update

from readtrace.core.installation import Installation
from readtrace.core.storage import Storage
from readtrace.projects.models import Member
from readtrace.reads.gaze_gaps import gaze_gaps_of
from readtrace.reads.gaze_places import Screen
from readtrace.reads.models import Read
from readtrace.reads.sealing import storing_for
from readtrace.reads.tables import FIXATIONS, GAZE_FILE, from_parquet, load_table, to_parquet
from readtrace.signals import fixations as detector
from readtrace.signals.places import Floats

_MAPPING = "split-at-views/1"
_GAZE_COLUMNS = ("take", "t", "event_ms", "screen_x", "screen_y", "valid", "pupil_mm")
_APART_S = 60


def fixation_method() -> str:
    return f"{detector.METHOD}+{_MAPPING}"


def fixations_of(storage: Storage, read: Read) -> pa.Table:
    """In order of time. A fixation has a row for each pixel or frame that came under it."""
    if GAZE_FILE not in read.files:
        return FIXATIONS.empty_table()
    with suppress(FileNotFoundError):
        return from_parquet(storage.get(fixations_key(read)))
    found = _computed(storage, read)
    return FIXATIONS.empty_table() if found is None else found


def fixations_files(storage: Storage, reads: Sequence[Read]) -> Iterator[bytes]:
    """`fixations_of` reads that have gaze, as Parquet."""
    done = 0
    while done < len(reads):
        try:
            for content in storage.get_many(map(fixations_key, reads[done:])):
                yield content
                done += 1
        except FileNotFoundError:
            yield to_parquet(fixations_of(storage, reads[done]))
            done += 1


def keep_fixations(installation: Installation, read: Read) -> None:
    """Saves later callers the work. The copy is in the read's folder, and is erased with it."""
    storage = installation.storage
    if GAZE_FILE not in read.files:
        return
    key = fixations_key(read)
    with installation.db.read() as session:
        kept = session.scalar(select(Read.kept_fixations).filter_by(id=read.id))
    if kept and kept["key"] == key:
        with suppress(FileNotFoundError):
            storage.size(key)
            return
    if (found := _computed(storage, read)) is None:
        return
    with storing_for(installation.db, read.reader_id):
        with installation.db.read() as session:
            member = session.get(Member, (read.project_id, read.reader_id))
        if member and member.withdrawn_at:
            return
        storage.put(key, content := to_parquet(found))
        file = {"key": key, "sha256": hashlib.sha256(content).hexdigest()}
        with installation.db.write() as session:
            session.execute(update(Read).filter_by(id=read.id).values(kept_fixations=file))
        if kept and kept["key"] != key:
            storage.erase([kept["key"]])


def fixations_key(read: Read) -> str:
    made_from = f"{fixation_method()} {read.files[GAZE_FILE]['sha256']}"
    return f"reads/{read.id}/{hashlib.sha256(made_from.encode()).hexdigest()[:16]}-fixations.parquet"


def _computed(storage: Storage, read: Read) -> pa.Table | None:
    gaze = load_table(storage, read, "gaze", _GAZE_COLUMNS)
    others = {
        name: load_table(storage, read, name) for name in ("calibrations", "views", "pointer", "events")
    }
    try:
        return find_fixations(gaze, **others)
    except Exception:  # a read's text, flags and release never fail because its gaze did
        structlog.get_logger().exception("fixations could not be found", read_id=read.id)
        return None


def find_fixations(
    gaze: pa.Table, *, calibrations: pa.Table, views: pa.Table, pointer: pa.Table, events: pa.Table
) -> pa.Table:
    gaps_s = np.array([gap.start for gap in gaze_gaps_of(events)])
    parts, count = [FIXATIONS.empty_table()], 0
    for take in calibrations["take"].unique().to_pylist():
        own = pc.field("take") == take
        samples = gaze.slice(*_run(gaze["take"].to_numpy(), take))
        found = list(_on_screen(samples, calibrations.filter(own).to_pylist(), gaps_s))
        if found:
            rows = [row | {"fixation": number} for number, row in enumerate(found, count)]
            parts.append(_on_images(rows, Screen(views.filter(own), pointer.filter(own), clock="t")))
            count += len(found)
    return pa.concat_tables(parts)


def _run(values: Any, value: int) -> tuple[int, int]:
    first, past = np.searchsorted(values, [value, value + 1]).tolist()
    return first, past - first


def _on_screen(gaze: pa.Table, entries: list[dict[str, Any]], gaps_s: Floats) -> Iterator[dict[str, Any]]:
    t, event_ms, valid, pupil = (gaze[name].to_numpy() for name in ("t", "event_ms", "valid", "pupil_mm"))
    x, y = (np.where(valid, gaze[name].to_numpy(), np.nan) for name in ("screen_x", "screen_y"))
    # The event clock is the steadier. Each gap is made long, so that no fixation spans one while the
    # detector still measures the noise on all the samples.
    spread_s = event_ms / 1000 + _APART_S * np.searchsorted(gaps_s, t)
    bounds = [*np.searchsorted(event_ms, [entry["event_ms"] for entry in entries]).tolist(), len(t)]
    for entry, (first, past) in zip(entries, pairwise(bounds), strict=True):
        if not entry["samples"]:
            continue
        own, per_degree, error_deg = slice(first, past), entry["pixels_per_degree"], entry["accuracy_deg"]
        shared = {name: entry[name] for name in ("read_id", "take", "source", "calibration_id")}
        for found in detector.detect_fixations(spread_s[own], x[own], y[own], pixels_per_degree=per_degree):
            rows = slice(first + found.rows[0], first + found.rows[1])
            pupils = pupil[rows][valid[rows] & ~np.isnan(pupil[rows])]
            if t[rows][0] < t[rows][-1]:
                yield shared | {
                    "start": t[rows][0],
                    "end": t[rows][-1],
                    "screen_x": found.x,
                    "screen_y": found.y,
                    "error_deg": error_deg,
                    "error_px": None
                    if error_deg is None
                    else error_deg * per_degree,  # of the screen, so far
                    "pupil_mm": pupils.mean() if len(pupils) else None,
                    "method": fixation_method(),
                }


def _on_images(rows: list[dict[str, Any]], screen: Screen) -> pa.Table:
    """Cut each where the screen changed, and keep the cuts at which what it rested on did."""
    whole = pa.Table.from_pylist(rows, FIXATIONS)
    starts, ends, x, y = (whole[name].to_numpy() for name in ("start", "end", "screen_x", "screen_y"))
    changes = screen.changes
    during = np.searchsorted(starts, changes) - 1
    at = np.union1d(starts, changes[(during >= 0) & (changes < ends[during])])
    number = np.searchsorted(starts, at, side="right") - 1
    places, scale = screen.place(at, x[number], y[number])

    image = pc.index_in(places["image_id"], places["image_id"].unique())
    keys = [
        np.asarray(each.fill_null(-1)) for each in (image, *(places[k] for k in ("frame", "pane", "x", "y")))
    ]
    kept = np.diff(np.column_stack([number, *keys, np.nan_to_num(scale)]), axis=0, prepend=-2).any(axis=1)
    at, number = at[kept], number[kept]
    columns = dict(zip(whole.column_names, whole.take(number).columns, strict=True))
    columns |= {name: column.filter(kept) for name, column in places.items()} | {
        "start": at,
        "end": np.minimum(np.append(at[1:], np.inf), ends[number]),
        "error_px": pa.array(whole["error_px"].to_numpy()[number] * scale[kept], from_pandas=True),
    }
    return pa.table(columns, schema=FIXATIONS)
