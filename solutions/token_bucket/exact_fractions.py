"""A dataclass that counts the tokens spent, in exact fractions, and first reads the clock when it is used."""

import time
from dataclasses import dataclass
from fractions import Fraction


@dataclass
class TokenBucket:
    capacity: int
    refill_rate: float
    spent: Fraction = Fraction(0)
    seen: Fraction | None = None

    def try_acquire(self, cost: int = 1) -> bool:
        now = Fraction(time.perf_counter_ns(), 10**9)
        if self.seen is not None:
            self.spent = max(Fraction(0), self.spent - (now - self.seen) * Fraction(self.refill_rate))
        self.seen = now
        allowed = self.spent + cost <= self.capacity
        if allowed:
            self.spent += cost
        return allowed
