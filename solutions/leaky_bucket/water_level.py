"""A dataclass that tracks a draining level in exact fractions, and first reads the clock when it is used."""

import time
from dataclasses import dataclass
from fractions import Fraction


@dataclass
class LeakyBucket:
    capacity: int
    leak_rate: float
    level: Fraction = Fraction(0)
    seen: Fraction | None = None

    def reserve(self) -> float | None:
        now, rate = Fraction(time.perf_counter_ns(), 10**9), Fraction(self.leak_rate)
        if self.seen is not None:
            self.level = max(Fraction(0), self.level - (now - self.seen) * rate)
        self.seen = now
        if self.level > self.capacity:
            return None
        self.level += 1
        return float((self.level - 1) / rate)
