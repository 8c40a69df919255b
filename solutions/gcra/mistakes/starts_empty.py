"""Your bucket starts empty, and it should start full. A new limiter has no debt: the moment when it
is full is now.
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
        self.full_at = time.monotonic() + capacity * self.interval

    def check(self, cost: int = 1) -> Decision:
        now = time.monotonic()
        debt = max(self.full_at - now, 0)
        tokens = self.capacity - debt / self.interval
        if tokens >= cost:
            self.full_at = now + debt + cost * self.interval
            return Decision(True, int(tokens - cost), 0.0)
        wait = math.inf if cost > self.capacity else (cost - tokens) * self.interval
        return Decision(False, int(tokens), wait)
