"""Your limiter tests the debt before it adds the cost of this request, so even an empty bucket lets
one more through. Add the cost first, then compare with the limit.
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
        if cost <= self.capacity and debt <= self.capacity * self.interval:
            self.full_at = now + debt + cost * self.interval
            return Decision(True, max(int(tokens - cost), 0), 0.0)
        wait = math.inf if cost > self.capacity else -tokens * self.interval
        return Decision(False, max(int(tokens), 0), wait)
