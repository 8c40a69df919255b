"""Your bucket goes on filling past its capacity, so a pause earns a huge burst. When `full_at` is
in the past the debt is 0, never negative: count from now.
"""

import math
import time
from typing import NamedTuple


class Decision(NamedTuple):
    allowed: bool
    remaining: int
    retry_after: float


class Gcra:
    def __init__(self, capacity: int, rate: float) -> None:
        self.capacity = capacity
        self.interval = 1 / rate
        self.limit = capacity * self.interval
        self.full_at = time.monotonic()

    def check(self, cost: int = 1) -> Decision:
        now = time.monotonic()
        debt = self.full_at - now
        excess = debt + cost * self.interval - self.limit
        if excess <= 0:
            self.full_at += cost * self.interval
            debt = self.full_at - now
        remaining = int((self.limit - debt) / self.interval)
        if cost > self.capacity:
            return Decision(False, remaining, math.inf)
        return Decision(excess <= 0, remaining, max(excess, 0.0))
