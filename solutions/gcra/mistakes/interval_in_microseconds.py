"""At a very high rate your limiter runs at the wrong speed, like one whose interval is rounded to whole
microseconds. Keep `1 / rate` as a float, or in nanoseconds.
"""

import math
import time
from typing import NamedTuple

SECOND = 10**9


class Decision(NamedTuple):
    allowed: bool
    remaining: int
    retry_after: float


class Gcra:
    def __init__(self, capacity: int, rate: float) -> None:
        self.interval = round(10**6 / rate) * 1000
        self.limit = capacity * self.interval
        self.full_at = time.monotonic_ns()

    def check(self, cost: int = 1) -> Decision:
        now = time.monotonic_ns()
        debt = max(self.full_at - now, 0)
        price = cost * self.interval
        room = self.limit - debt
        if price <= room:
            self.full_at = now + debt + price
            return Decision(True, (room - price) // self.interval, 0.0)
        wait = math.inf if price > self.limit else (price - room) / SECOND
        return Decision(False, room // self.interval, wait)
