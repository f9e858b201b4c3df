"""From the browser's event clock to seconds on a take's audio.

An anchor says that audio up to some sample had been captured by some event time. It can be late, since
audio is handled in bursts, but never early. And the audio clock can lose time, when the machine is busy,
but gains it only by slow drift. So the true offset at an anchor is the least of all offsets from there on.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_DRIFT = 5e-4  # several times what a cheap crystal is off by
MIN_STALL_S = 0.25  # less lost time than this is spread between two anchors; more becomes silence
MAX_STALL_S = 30.0  # a laptop that slept does not add hours of silence


@dataclass(frozen=True)
class Stall:
    """The audio stood still for `length_s`, after `audio_s` of it had been captured."""

    audio_s: float
    length_s: float


@dataclass(frozen=True)
class TakeClock:
    event_s: NDArray[np.float64]
    take_s: NDArray[np.float64]
    stalls: tuple[Stall, ...]
    duration_s: float  # the audio and its stalls

    def to_take_s(self, event_s: ArrayLike) -> NDArray[np.float64]:
        """Times before and after the take get its boundary."""
        return np.asarray(np.interp(np.asarray(event_s, np.float64), self.event_s, self.take_s))


def fit_clock(
    audio_s: ArrayLike,
    arrival_s: ArrayLike,
    *,
    audio_length_s: float,
    latency_s: float = 0.0,
    room_s: float = np.inf,
) -> TakeClock:
    """Fit one or more anchors, in any order. `latency_s` is the microphone's own delay.

    Stalls become silence for as long as they fit into `room_s` together.
    """
    audio, arrival = np.asarray(audio_s, np.float64), np.asarray(arrival_s, np.float64)
    order = np.lexsort((arrival, audio))
    audio, first = np.unique(audio[order], return_index=True)
    tilted = arrival[order][first] - audio + MAX_DRIFT * audio
    offset = np.minimum.accumulate(tilted[::-1])[::-1] - MAX_DRIFT * audio - latency_s

    lost = np.diff(offset)
    silence = np.where(lost >= MIN_STALL_S, np.minimum(lost, MAX_STALL_S), 0.0)
    silence[np.cumsum(silence) > room_s] = 0
    stalls = tuple(
        Stall(float(audio[i] + audio[i + 1]) / 2, float(silence[i])) for i in np.flatnonzero(silence)
    )
    # Outside the anchors, the two clocks run together.
    audio = np.concatenate([[0.0], audio, [max(audio_length_s, audio[-1])]])
    take = audio + np.pad(np.concatenate([[0.0], np.cumsum(silence)]), 1, mode="edge")
    return TakeClock(audio + np.pad(offset, 1, mode="edge"), take, stalls, float(take[-1]))
