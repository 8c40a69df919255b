"""Counts the tokens used, and loses the fractions to floor division."""

from dataclasses import dataclass, field
from time import time_ns


@dataclass
class TokenBucket:
    size: int
    rate: float
    used: float = 0
    seen: int = field(default_factory=time_ns)

    def try_acquire(self, n: int = 1) -> bool:
        before, self.seen = self.seen, time_ns()
        self.used = max(0, self.used - (self.seen - before) * self.rate // 10**9)
        fits = self.used + n <= self.size
        self.used += n * fits
        return fits
