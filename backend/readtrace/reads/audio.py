"""A take's chunks to samples, and a read's samples to one seekable file."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, islice, pairwise

import av
import numpy as np
from numpy.typing import NDArray

from readtrace.reads.chunk import OPUS_PACKET_SAMPLES, SAMPLE_RATE, Chunk

Samples = NDArray[np.int16]

_OPUS_STEP = 48_000 // SAMPLE_RATE  # FFmpeg decodes Opus to 48 kHz, whatever went in
_OPUS_DELAY_SAMPLES = 104  # libopus looks 6.5 ms ahead, so its output is late by that much
# RFC 6716, 3.1 and 3.2: first bytes that say "one frame of 20 ms", and what a packet of several may hold.
_ONE_FRAME = {config << 3 | stereo for config in (1, 5, 9, 13, 15, 19, 23, 27, 31) for stereo in (0, 4)}
_MOST_FRAMES, _LONGEST_SHORT_FRAME = 6, 251
# As small as FFmpeg's defaults make speech, in half the time.
_FLAC_OPTIONS = {"frame_size": "4096", "max_partition_order": "4"}


def decode_take(chunks: Sequence[Chunk], length: int) -> tuple[Samples, NDArray[np.bool_]]:
    """The take's samples, and which of them were received. The others are silence."""
    samples, received = np.zeros(length, np.int16), np.zeros(length, np.bool_)
    opus = av.AudioCodecContext.create("libopus", "r")
    opus.sample_rate, opus.layout = _OPUS_STEP * SAMPLE_RATE, "mono"
    for chunk in chunks:
        start = chunk.header.audio_start
        if chunk.header.take.codec == "pcm16":
            samples[start : chunk.audio_end] = np.frombuffer(chunk.audio, "<i2")
            received[start : chunk.audio_end] = True
            continue
        edges = pairwise(accumulate(chunk.header.packets, initial=0))
        for packet, count in _joined(chunk.audio[begin:end] for begin, end in edges):
            end, decoded = start + count * OPUS_PACKET_SAMPLES, _decoded(opus, packet)
            if len(decoded) == end - start:  # a damaged packet costs 20 ms, not the read
                at = start - _OPUS_DELAY_SAMPLES
                samples[max(at, 0) : end - _OPUS_DELAY_SAMPLES] = decoded[max(-at, 0) :]
                received[start:end] = True
            start = end
    return samples, received


def _joined(packets: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
    """Packets of one kind as fewer packets of several frames, each with its count. They sound the same.

    A call to the decoder costs half as much again as the 20 ms that it decodes.
    """

    def kind(packet: bytes) -> int | None:
        return packet[0] if packet[0] in _ONE_FRAME and len(packet) - 1 <= _LONGEST_SHORT_FRAME else None

    for first_byte, alike in groupby(packets, kind):
        if first_byte is None:
            yield from ((packet, 1) for packet in alike)
            continue
        while frames := [packet[1:] for packet in islice(alike, _MOST_FRAMES)]:
            head = bytes([first_byte | 3, 0x80 | len(frames), *map(len, frames[:-1])])
            yield head + b"".join(frames), len(frames)


def _decoded(opus: av.AudioCodecContext, packet: bytes) -> Samples:
    """Sound that went in at 16 kHz has nothing above 8, so dropping samples needs no filter."""
    try:
        (frame,) = opus.decode(av.Packet(packet))
    except (av.FFmpegError, ValueError):
        return np.zeros(0, np.int16)
    return np.frombuffer(frame.planes[0], np.int16, frame.samples)[::_OPUS_STEP]


def encode_flac(pieces: Iterable[Samples]) -> bytes:
    """FLAC adds no second loss, and every browser seeks in it to the sample."""
    buffer = io.BytesIO()
    with av.open(buffer, "w", format="flac", options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream("flac", SAMPLE_RATE, _FLAC_OPTIONS, layout="mono", format="s16")
        container.start_encoding()
        for piece in pieces:
            for start in range(0, len(piece), 10 * SAMPLE_RATE):
                frame = av.AudioFrame.from_ndarray(
                    piece[None, start : start + 10 * SAMPLE_RATE], "s16", "mono"
                )
                frame.sample_rate = SAMPLE_RATE
                container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return buffer.getvalue()
