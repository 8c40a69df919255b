"""Counts the tokens used, and floors the refill that it stores on an admit."""

from dataclasses import dataclass, field
from time import time_ns


@dataclass
class TokenBucket:
    size: int
    rate: float
    used: float = 0
    seen: int = field(default_factory=time_ns)

    def try_acquire(self, n: int = 1) -> bool:
        used = n + max(0, self.used - (time_ns() - self.seen) * self.rate // 10**9)
        if used <= self.size:
            self.used, self.seen = used, time_ns()
        return used <= self.size
