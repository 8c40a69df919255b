"""Each allowed call throws away the part of a token that had come back, so your limiter runs below
its rate. Round down only the `remaining` that you report, never what you store.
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
        if tokens >= cost:
            self.full_at = now + (self.capacity - int(tokens) + cost) * self.interval
            return Decision(True, int(tokens - cost), 0.0)
        wait = math.inf if cost > self.capacity else (cost - tokens) * self.interval
        return Decision(False, int(tokens), wait)
