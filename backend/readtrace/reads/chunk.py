"""The chunk, format 1: a 4-byte little-endian length, that much JSON, then audio. See docs/record.md.

Times that end in `_ms` are on the take's event clock (`performance.now()`), exactly as measured.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from readtrace.core.errors import InvalidError, TooLargeError
from readtrace.core.json_lines import MAX_DEPTH, is_too_deep
from readtrace.core.tables import ID_PATTERN
from readtrace.reads.gaze_input import SentGaze, sift_gaze
from readtrace.reads.pointer_input import PointerSource, SentPointer

SAMPLE_RATE = 16_000
OPUS_PACKET_SAMPLES = 320
MAX_CHUNK_BYTES = 2 * 1024**2
MAX_HEADER_KEYS = 50_000
MAX_READ_S = 2 * 60 * 60
_GAZE_KEYS = ("gaze", "calibrations")

Ms = Annotated[float, Field(ge=-1e11, le=1e11)]
Sample = Annotated[int, Field(ge=0, le=MAX_READ_S * SAMPLE_RATE)]
Number = Annotated[float, Field(ge=-1e12, le=1e12)]
Short = Annotated[str, Field(max_length=64)]
Buttons = Annotated[int, Field(ge=0, le=255)]
# Why the device keeps no sound: the stage is typed, or the protocol captures no voice.
MuteCause = Literal["typed", "no_voice"]

_Item = TypeVar("_Item")
_Many = Annotated[list[_Item], Field(fail_fast=True)]  # a million faults, each described, take gigabytes
_MAX_FAULTS = 100


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class TakeInfo(Part):
    index: int = Field(ge=0, le=10_000)
    started_ms: Ms
    time_origin_ms: float = Field(ge=0, le=1e13)  # Unix time when the event clock read zero
    codec: Literal["opus", "pcm16"]
    input_latency_ms: float = Field(ge=0, le=2000)


class View(Part):
    at_ms: Ms
    pane: int = Field(ge=0, le=15)
    rect: tuple[Number, Number, Number, Number]
    image_id: str = Field(pattern=ID_PATTERN)
    frame: int = Field(ge=0, le=1_000_000)
    to_image: tuple[Number, Number, Number, Number, Number, Number]
    window_center: Number
    window_width: Number
    contrast: Literal["linear", "linear_exact", "sigmoid", "table"] = "linear"
    inverted: bool
    magnifier: float | None = Field(None, gt=1, le=100)
    resolution: float = Field(gt=0, le=1)
    pixel_ratio: float = Field(gt=0, le=100)


class EmptyPane(Part):
    """From now on the pane shows nothing, or is gone."""

    at_ms: Ms
    pane: int = Field(ge=0, le=15)
    image_id: None


class Event(Part):
    at_ms: Ms
    kind: str = Field(pattern=r"^[a-z_]{1,32}$")
    data: dict[Short, Annotated[str, Field(max_length=10_000)] | bool | Number | None] = Field(
        {}, max_length=16
    )


class ChunkHeader(Part):
    format: Literal[1]
    take: TakeInfo
    audio_start: Sample
    packets: _Many[Annotated[int, Field(ge=1, le=1500)]] = []  # the size of each Opus packet
    anchors: _Many[tuple[Sample, Ms]] = []
    mutes: _Many[tuple[Sample, MuteCause | None]] = Field([], max_length=1000)  # each holds until the next
    pointer: _Many[tuple[Ms, Number, Number, Buttons, PointerSource]] = []  # moved to `Chunk.pointer`
    views: _Many[View | EmptyPane] = []
    events: _Many[Event] = []
    # No fault in these refuses a chunk. Parsing moves what can be used of them to `Chunk.gaze`.
    gaze: Any = None
    calibrations: Any = None


@dataclass(frozen=True)
class Chunk:
    header: ChunkHeader
    audio: bytes
    pointer: SentPointer
    gaze: SentGaze

    @property
    def audio_end(self) -> int:
        return self.header.audio_start + samples_in(self.header, len(self.audio))


def samples_in(header: ChunkHeader, audio_bytes: int) -> int:
    return len(header.packets) * OPUS_PACKET_SAMPLES if header.take.codec == "opus" else audio_bytes // 2


def parse_chunk(body: bytes) -> Chunk:
    header, audio_at = check_chunk(body)
    pointer, gaze = SentPointer.of(header.pointer), sift_gaze(header.gaze, header.calibrations)
    header.pointer.clear()  # as lists, a read's samples could fill the memory
    if header.model_fields_set & set(_GAZE_KEYS):
        header = header.model_copy(update=dict.fromkeys(_GAZE_KEYS))
    return Chunk(header, body[audio_at:], pointer, gaze)


def check_chunk(body: bytes) -> tuple[ChunkHeader, int]:
    """All that can refuse a chunk. It gives the header, with its gaze as sent, and where the audio begins."""
    if len(body) > MAX_CHUNK_BYTES:
        raise TooLargeError(f"A chunk may hold at most {MAX_CHUNK_BYTES:,} bytes.")
    audio_at = 4 + int.from_bytes(body[:4], "little")
    if audio_at > len(body):
        raise InvalidError("The chunk is shorter than its header says.")
    try:
        header = _header(body[4:audio_at])
    except ValidationError as error:
        if error.error_count() > _MAX_FAULTS:
            raise InvalidError(
                f"The chunk's header is not valid in {error.error_count():,} places."
            ) from None
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:100]
        raise InvalidError(f"The chunk's header is not valid: {where}: {first['msg']}") from None
    audio_bytes = len(body) - audio_at
    if header.take.codec == "opus" and sum(header.packets) != audio_bytes:
        raise InvalidError("The chunk's packet sizes do not add up to its audio.")
    if header.take.codec == "pcm16" and (header.packets or audio_bytes % 2):
        raise InvalidError("The chunk's audio is not whole 16-bit samples.")
    if header.audio_start + samples_in(header, audio_bytes) > MAX_READ_S * SAMPLE_RATE:
        raise TooLargeError(f"A read may last at most {MAX_READ_S // 60} minutes.")
    return header, audio_at


def _shallow_json(text: bytes) -> Any:
    """Python's own limit depends on the caller's stack, so sealing might refuse what had been taken."""
    with suppress(RecursionError):
        if not is_too_deep(value := json.loads(text.decode())):
            return value
    raise InvalidError(f"A chunk's header may be nested at most {MAX_DEPTH} levels deep.")


def _header(text: bytes) -> ChunkHeader:
    if text.count(b":") > MAX_HEADER_KEYS:  # each that is unknown would be described
        raise TooLargeError(f"A chunk's header may hold at most {MAX_HEADER_KEYS:,} keys.")
    try:
        return ChunkHeader.model_validate_json(text)
    except ValidationError as error:
        # Half a character, as in a device's name that was cut short, stops this parser and not Python's.
        if error.error_count() == 1 and error.errors()[0]["type"] == "json_invalid":
            with suppress(ValueError):
                if isinstance(rest := _shallow_json(text), dict):
                    gaze = {key: rest.pop(key, None) for key in _GAZE_KEYS}
                    return ChunkHeader.model_validate_json(json.dumps(rest)).model_copy(update=gaze)
        raise
