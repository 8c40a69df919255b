"""Your limiter lets a request overdraw the bucket by one token, so a burst is one more than the
capacity. Add the whole cost to the debt first, then compare with `capacity` intervals.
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
        self.full_at = time.monotonic()

    def check(self, cost: int = 1) -> Decision:
        now = time.monotonic()
        debt = max(self.full_at - now, 0)
        tokens = self.capacity - debt / self.interval
        if cost <= self.capacity and tokens + 1 >= cost:
            self.full_at = now + debt + cost * self.interval
            return Decision(True, max(int(tokens - cost), 0), 0.0)
        wait = math.inf if cost > self.capacity else (cost - tokens - 1) * self.interval
        return Decision(False, max(int(tokens), 0), wait)
