"""How often each sender may ask. Every API process counts for itself, in memory."""

from collections import OrderedDict
from collections.abc import Hashable
from time import monotonic

MAX_SENDERS = 20_000


class Rate:
    """`at_once` requests, earned back at `a_second`. A sender is one number: when it has them all again."""

    def __init__(self, *, at_once: int, a_second: int) -> None:
        self._cost_s, self._credit_s = 1 / a_second, at_once / a_second
        self._whole_at: OrderedDict[Hashable, float] = OrderedDict()

    def take(self, sender: Hashable, amount: int = 1) -> bool:
        now, cost_s = monotonic(), self._cost_s * amount
        whole_at = max(self._whole_at.pop(sender, now), now)
        allowed = whole_at + cost_s - now <= self._credit_s
        self._whole_at[sender] = whole_at + cost_s * allowed
        if len(self._whole_at) > MAX_SENDERS:
            self._whole_at.popitem(last=False)  # whoever has been quiet longest
        return allowed

    def give_back(self, sender: Hashable) -> None:
        if sender in self._whole_at:
            self._whole_at[sender] -= self._cost_s
