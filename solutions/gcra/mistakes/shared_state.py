"""Your limiters share their state, so a call on one takes tokens from another. Keep the timestamp
on `self`, not on the class or in a global.
"""

import math
import time
from typing import NamedTuple


class Decision(NamedTuple):
    allowed: bool
    remaining: int
    retry_after: float


class Gcra:
    full_at = 0.0

    def __init__(self, capacity: int, rate: float) -> None:
        self.capacity = capacity
        self.interval = 1 / rate

    def check(self, cost: int = 1) -> Decision:
        now = time.monotonic()
        debt = max(Gcra.full_at - now, 0)
        tokens = self.capacity - debt / self.interval
        if tokens >= cost:
            Gcra.full_at = now + debt + cost * self.interval
            return Decision(True, int(tokens - cost), 0.0)
        wait = math.inf if cost > self.capacity else (cost - tokens) * self.interval
        return Decision(False, int(tokens), wait)
