"""The pointer's samples in a chunk, as an array."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np

from readtrace.signals.places import Floats

# `still`: it did not move, and this is where it was left. `left`: it left the page.
PointerSource = Literal["mouse", "pen", "touch", "still", "left"]
SOURCES: tuple[PointerSource, ...] = get_args(PointerSource)


@dataclass
class SentPointer:
    samples: Floats  # a row is at_ms, screen_x, screen_y, buttons, and an index into `SOURCES`
    left_out: int = 0

    @classmethod
    def of(cls, sent: Sequence[tuple[float, float, float, int, PointerSource]]) -> Self:
        if not sent:
            return cls(np.empty((0, 5)))
        *numbers, sources = zip(*sent, strict=True)
        return cls(np.array([*numbers, [*map(SOURCES.index, sources)]], np.float64).T)

    def thin(self, step: int) -> None:
        """The last one stays, since the pointer may rest there."""
        kept = self.samples[(len(self.samples) - 1) % step :: step].copy()
        self.samples, self.left_out = kept, self.left_out + len(self.samples) - len(kept)
