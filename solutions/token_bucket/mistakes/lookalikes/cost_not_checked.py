"""Counts the tokens used, and looks for room for just one more."""

from dataclasses import dataclass, field
from time import time_ns


@dataclass
class TokenBucket:
    size: int
    rate: float
    used: float = 0
    seen: int = field(default_factory=time_ns)

    def try_acquire(self, n: int = 1) -> bool:
        used = max(0, self.used - (time_ns() - self.seen) / 10**9 * self.rate)
        if used + 1 > self.size:
            return False
        self.used, self.seen = used + n, time_ns()
        return True
