"""Compares all that was ever spent with all that was ever earned."""

from dataclasses import dataclass, field
from time import time_ns


@dataclass
class TokenBucket:
    size: int
    rate: float
    used: float = 0
    seen: int = field(default_factory=time_ns)

    def try_acquire(self, n: int = 1) -> bool:
        if self.used + n > self.size + (time_ns() - self.seen) / 10**9 * self.rate:
            return False
        self.used += n
        return True
