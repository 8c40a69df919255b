"""`retry_after` counts whole missing tokens, and ignores the part of one that has already come
back. Work out the wait before you round anything.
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
            self.full_at = now + debt + cost * self.interval
            return Decision(True, int(tokens - cost), 0.0)
        wait = math.inf if cost > self.capacity else (cost - int(tokens)) * self.interval
        return Decision(False, int(tokens), wait)
