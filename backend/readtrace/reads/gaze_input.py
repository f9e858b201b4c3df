"""The gaze in a chunk. Nothing here is refused: what cannot be used is left out, and counted."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, OnErrorOmit, StrictFloat, TypeAdapter

from readtrace.core.tables import ID_PATTERN
from readtrace.reads.pointer_input import SentPointer
from readtrace.signals.places import Floats

MAX_SAMPLES_A_CHUNK = 20_000
MAX_SAMPLES_A_READ = 3_600_000  # half an hour at 2,000 Hz, or two hours at 500
MAX_CALIBRATIONS_A_CHUNK = 64
MAX_MS = 1e11
MAX_SCREEN_PX = 1e5
MAX_PUPIL_MM = 20

Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
Degrees = Annotated[float, Field(ge=0, le=360)]
Offset = Annotated[float, Field(ge=-360, le=360)]
Length = Annotated[float, Field(ge=1, le=1e5)]


class Calibration(BaseModel):
    """A validation or a check, and the screen as it is from `at_ms` on."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, strict=True)

    at_ms: float = Field(ge=-MAX_MS, le=MAX_MS)
    id: str = Field(pattern=ID_PATTERN)
    kind: Literal["validation", "check"]
    source: Literal["webcam", "gazepoint", "lsl"]
    device: Name
    method: Name
    age_s: float = Field(ge=0, le=1e8)
    targets: int = Field(ge=0, le=1000)
    accuracy_deg: Degrees | None
    precision_deg: Degrees | None
    offset_x_deg: Offset | None
    offset_y_deg: Offset | None
    rate_hz: float = Field(ge=0, le=1e5)
    loss: float = Field(ge=0, le=1)
    passed: bool
    pixels_per_degree: float = Field(ge=0.1, le=1e4)
    distance_mm: Length
    screen_width_mm: Length
    screen_height_mm: Length
    screen_width_px: Length
    screen_height_px: Length


_Sample = tuple[StrictFloat, StrictFloat | None, StrictFloat | None, StrictFloat | None]
_SAMPLES = TypeAdapter(list[OnErrorOmit[_Sample]])
_CALIBRATIONS = TypeAdapter(list[OnErrorOmit[Calibration]])


@dataclass
class SentGaze:
    samples: Floats  # a row is at_ms, screen_x, screen_y and pupil_mm; NaN where there is none
    calibrations: list[Calibration]
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)  # by what, and why

    def __bool__(self) -> bool:
        return bool(len(self.samples) or self.calibrations or self.left_out.total())

    def thin(self, step: int) -> None:
        kept = self.samples[::step].copy()
        self.left_out["samples", "too_many"] += len(self.samples) - len(kept)
        self.samples = kept


class Allowance:
    """Keeps a read's samples within their limit by halving the rate of all, so that no stretch is lost."""

    def __init__(self) -> None:
        self._parts: list[SentGaze | SentPointer] = []
        self._step, self._count = 1, 0

    def admit(self, part: SentGaze | SentPointer) -> None:
        if self._step > 1:
            part.thin(self._step)
        self._parts.append(part)
        self._count += len(part.samples)
        if self._count > MAX_SAMPLES_A_READ:
            for each in self._parts:
                each.thin(2)
            self._step, self._count = 2 * self._step, sum(len(each.samples) for each in self._parts)


def sift_gaze(samples: object, calibrations: object) -> SentGaze:
    sent, stated = _as_list(samples), _as_list(calibrations)
    if not (sent or stated):
        return SentGaze(np.empty((0, 4)), [])
    rows = np.array(_SAMPLES.validate_python(sent), np.float64).reshape(-1, 4)
    rows = rows[np.abs(rows[:, 0]) <= MAX_MS]
    place, pupil = rows[:, 1:3], rows[:, 3]
    no_place = ~(np.abs(place) <= MAX_SCREEN_PX).all(axis=1) & ~np.isnan(place).all(axis=1)
    no_pupil = (pupil <= 0) | (pupil > MAX_PUPIL_MM)
    place[no_place], pupil[no_pupil] = np.nan, np.nan
    entries = _CALIBRATIONS.validate_python(stated)
    left_out = {
        ("samples", "malformed"): len(sent) - len(rows),
        ("places", "malformed"): int(no_place.sum()),
        ("pupils", "malformed"): int(no_pupil.sum()),
        ("calibrations", "malformed"): len(stated) - len(entries),
        ("calibrations", "too_many"): max(len(entries) - MAX_CALIBRATIONS_A_CHUNK, 0),
    }
    gaze = SentGaze(rows, entries[-MAX_CALIBRATIONS_A_CHUNK:], Counter(left_out))
    gaze.thin(max(-(-len(rows) // MAX_SAMPLES_A_CHUNK), 1))
    return gaze


def _as_list(sent: object) -> list[object]:
    """Anything else is one malformed entry."""
    return sent if isinstance(sent, list) else [] if sent is None else [None]
