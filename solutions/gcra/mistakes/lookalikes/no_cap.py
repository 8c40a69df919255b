"""A token count with no ceiling."""

import math
import time
from typing import NamedTuple


class Decision(NamedTuple):
    allowed: bool
    remaining: int
    retry_after: float


class Gcra:
    def __init__(self, capacity: int, rate: float) -> None:
        self.capacity, self.rate = capacity, rate
        self.tokens: float = capacity
        self.last = time.monotonic()

    def check(self, cost: int = 1) -> Decision:
        now = time.monotonic()
        self.tokens = self.tokens + (now - self.last) * self.rate
        self.last = now
        if cost > self.capacity:
            return Decision(False, int(self.tokens), math.inf)
        if self.tokens < cost:
            return Decision(False, int(self.tokens), (cost - self.tokens) / self.rate)
        self.tokens -= cost
        return Decision(True, int(self.tokens), 0)
