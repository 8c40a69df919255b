"""Decides with the textbook arrival time, but stores the old one plus the cost."""

import math
import time
from typing import NamedTuple


class Decision(NamedTuple):
    allowed: bool
    remaining: int
    retry_after: float


class Gcra:
    def __init__(self, capacity: int, rate: float) -> None:
        self.emission = 1 / rate
        self.tolerance = capacity * self.emission
        self.capacity = capacity
        self.tat = time.monotonic()

    def check(self, cost: int = 1) -> Decision:
        now = time.monotonic()
        tat = max(self.tat, now)
        allow_at = tat + cost * self.emission - self.tolerance
        allowed = now >= allow_at
        if allowed:
            tat += cost * self.emission
            self.tat += cost * self.emission
        remaining = int((now - tat + self.tolerance) / self.emission)
        if cost > self.capacity:
            return Decision(False, remaining, math.inf)
        return Decision(allowed, remaining, 0.0 if allowed else allow_at - now)
