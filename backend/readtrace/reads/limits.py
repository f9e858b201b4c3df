"""What one read may add up to. It is checked as chunks arrive, so whatever was acknowledged is sealed."""

from collections.abc import Collection
from typing import NamedTuple

from readtrace.core.errors import TooLargeError
from readtrace.reads.chunk import MAX_READ_S, SAMPLE_RATE, ChunkHeader, samples_in
from readtrace.reads.gaze_input import MAX_CALIBRATIONS_A_CHUNK

MAX_TAKES = 1000
MAX_CHUNKS = 20_000
MAX_READ_BYTES = 1024**3
# What sealing holds as objects. Samples of the pointer and of gaze are not among them: it thins those.
MAX_ENTRIES = 500_000
_CHARACTERS_AN_ENTRY = 200


class Tally(NamedTuple):
    """A `TakeTally` without its key."""

    last_seq: int
    chunks: int
    size_bytes: int
    entries: int
    last_sample: int
    sent_samples: int

    def plus(self, other: "Tally") -> "Tally":
        return Tally(
            max(self.last_seq, other.last_seq),
            self.chunks + other.chunks,
            self.size_bytes + other.size_bytes,
            self.entries + other.entries,
            max(self.last_sample, other.last_sample),
            self.sent_samples + other.sent_samples,
        )


def tally_of(header: ChunkHeader, *, seq: int, size_bytes: int, audio_bytes: int) -> Tally:
    entries = len(header.anchors) + len(header.mutes) + len(header.views)
    entries += sum(1 + len(str(event.data)) // _CHARACTERS_AN_ENTRY for event in header.events)
    if isinstance(header.calibrations, list):
        entries += min(len(header.calibrations), MAX_CALIBRATIONS_A_CHUNK)
    samples = samples_in(header, audio_bytes)
    last_sample = max(header.audio_start + samples, max(header.anchors, default=(0,))[0])
    return Tally(seq, 1, size_bytes, entries, last_sample, samples)


def excess_of(takes: Collection[Tally]) -> TooLargeError | None:
    _, chunks, sizes, entries, last, sent = zip(*takes, strict=True)
    if len(takes) > MAX_TAKES:
        return TooLargeError(f"A read may have at most {MAX_TAKES:,} takes.")
    if sum(map(max, last, sent)) > MAX_READ_S * SAMPLE_RATE:
        return TooLargeError(f"A read may last at most {MAX_READ_S // 60} minutes.")
    if sum(chunks) > MAX_CHUNKS:
        return TooLargeError(f"A read may have at most {MAX_CHUNKS:,} chunks.")
    if sum(sizes) > MAX_READ_BYTES:
        return TooLargeError(f"A read's chunks may hold at most {MAX_READ_BYTES:,} bytes.")
    if sum(entries) > MAX_ENTRIES:
        return TooLargeError(f"A read may have at most {MAX_ENTRIES:,} views, events and anchors.")
    return None
