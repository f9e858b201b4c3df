"""A take's chunks to samples, and a read's samples to one seekable file."""

import io
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

import av
import numpy as np
from numpy.typing import NDArray

from readtrace.reads.chunk import SAMPLE_RATE, Chunk
from readtrace.reads.opus import DELAY_SAMPLES, OpusDecoder

Samples = NDArray[np.int16]

# Speech comes out 1.4% larger than by FFmpeg's defaults, in under half the time.
_FLAC_OPTIONS = {"frame_size": "4096", "max_partition_order": "4", "max_prediction_order": "4"}


def decode_take(chunks: Sequence[Chunk], length: int) -> tuple[Samples, NDArray[np.bool_]]:
    """The take's samples, and which of them were received. The others are silence."""
    samples, received = np.zeros(length, np.int16), np.zeros(length, np.bool_)
    opus = OpusDecoder()
    for chunk in chunks:
        start = chunk.header.audio_start
        if chunk.header.take.codec == "pcm16":
            samples[start : chunk.audio_end] = np.frombuffer(chunk.audio, "<i2")
            received[start : chunk.audio_end] = True
            continue
        edges = pairwise(accumulate(chunk.header.packets, initial=0))
        for count, decoded in opus.decode([chunk.audio[begin:end] for begin, end in edges]):
            if decoded is not None:  # a damaged packet costs 20 ms, not the read
                at = start - DELAY_SAMPLES
                samples[max(at, 0) : at + count] = decoded[max(-at, 0) :]
                received[start : start + count] = True
            start += count
    return samples, received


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
