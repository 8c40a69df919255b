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
        self.full_at = time.monotonic()

    def check(self, cost: int = 1) -> Decision:
        now = time.monotonic()
        debt = self.full_at - now
        tokens = self.capacity - debt / self.interval
        if cost <= min(tokens, self.capacity):
            self.full_at = now + debt + cost * self.interval
            return Decision(True, int(tokens - cost), 0.0)
        wait = math.inf if cost > self.capacity else (cost - tokens) * self.interval
        return Decision(False, int(tokens), wait)
