"""`check` gives back None. End every path with `return Decision(...)`: making the decision, or
printing it, does not hand it to the caller.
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

    def check(self, cost: int = 1) -> None:
        now = time.monotonic()
        debt = max(self.full_at - now, 0)
        tokens = self.capacity - debt / self.interval
        if tokens >= cost:
            self.full_at = now + debt + cost * self.interval
            print(Decision(True, int(tokens - cost), 0.0))
            return
        wait = math.inf if cost > self.capacity else (cost - tokens) * self.interval
        print(Decision(False, int(tokens), wait))
