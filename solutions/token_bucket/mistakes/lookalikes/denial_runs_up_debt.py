"""Counts every request as used, whatever the answer."""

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
        self.used = n + max(0, self.used - (self.seen - before) / 10**9 * self.rate)
        return self.used <= self.size
