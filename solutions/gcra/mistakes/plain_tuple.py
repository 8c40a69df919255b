"""`check` returns a plain tuple, so a caller cannot read `.allowed`. Return `Decision(allowed,
remaining, retry_after)`.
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

    def check(self, cost: int = 1) -> tuple[bool, int, float]:
        now = time.monotonic()
        debt = max(self.full_at - now, 0)
        tokens = self.capacity - debt / self.interval
        if tokens >= cost:
            self.full_at = now + debt + cost * self.interval
            return True, int(tokens - cost), 0.0
        wait = math.inf if cost > self.capacity else (cost - tokens) * self.interval
        return False, int(tokens), wait
