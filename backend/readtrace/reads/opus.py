"""Opus packets to samples, by the libopus that PyAV's wheel carries.

FFmpeg decodes only to 48 kHz, which takes twice as long, and a whole cohort's sealing is mostly this.
"""

import ctypes
from collections.abc import Iterable, Iterator
from ctypes.util import find_library
from functools import cache
from importlib.metadata import files
from itertools import groupby, islice

import numpy as np
from numpy.typing import NDArray

from readtrace.core.errors import UnavailableError
from readtrace.reads.chunk import OPUS_PACKET_SAMPLES, SAMPLE_RATE

DELAY_SAMPLES = 104  # the encoder looks 6.5 ms ahead, so the sound is late by that much

# RFC 6716, 3.1 and 3.2: first bytes that say "one frame of 20 ms", and what a packet of several may hold.
_ONE_FRAME = {config << 3 | stereo for config in (1, 5, 9, 13, 15, 19, 23, 27, 31) for stereo in (0, 4)}
_MOST_FRAMES, _LONGEST_SHORT_FRAME = 6, 251


@cache
def _libopus() -> ctypes.CDLL:
    carried = (str(file.locate()) for file in files("av") or () if file.name.startswith("libopus"))
    path = next(carried, None) or find_library("opus")  # for a PyAV that was built from source
    if path is None:
        raise UnavailableError("Sealing needs libopus. Install it, or the wheel of `av`, which carries it.")
    library = ctypes.CDLL(path)
    address, number = ctypes.c_void_p, ctypes.c_int32
    library.opus_decoder_init.argtypes = [address, number, number]
    library.opus_decode.argtypes = [address, ctypes.c_char_p, number, address, number, number]
    return library


class OpusDecoder:
    """For one take, whose packets it must get in order."""

    def __init__(self) -> None:
        self._library = _libopus()
        self._state = ctypes.create_string_buffer(self._library.opus_decoder_get_size(1))
        self._library.opus_decoder_init(self._state, SAMPLE_RATE, 1)
        self._output = (ctypes.c_int16 * (_MOST_FRAMES * OPUS_PACKET_SAMPLES))()
        self._samples = np.ctypeslib.as_array(self._output)

    def decode(self, packets: Iterable[bytes]) -> Iterator[tuple[int, NDArray[np.int16] | None]]:
        """Stretches, each with its length. The samples hold until the next, and are None for damage."""
        for packet, count in _joined(packets):
            length = count * OPUS_PACKET_SAMPLES
            decoded = self._library.opus_decode(self._state, packet, len(packet), self._output, length, 0)
            yield length, self._samples[:length] if decoded == length else None


def _joined(packets: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
    """Packets of one kind as fewer packets of several frames, each with its count. They sound the same.

    After each call to the decoder, this thread must wait its turn at the interpreter.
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
