"""A default factory gives each object its own lock. The bucket keeps exact time, in nanoseconds."""

import time
from dataclasses import dataclass, field
from fractions import Fraction
from threading import Lock


@dataclass(slots=True)
class RateLimiter:
    left: int
    lock: Lock = field(default_factory=Lock)

    def try_acquire(self) -> bool:
        # Permits never come back, so "none left" cannot go stale.
        if self.left == 0:
            return False
        with self.lock:
            allowed = self.left > 0
            self.left -= allowed
        return allowed


@dataclass(slots=True)
class TokenBucket:
    capacity: int
    refill_rate: float
    missing: Fraction = Fraction(0)
    stamp: int = field(default_factory=time.monotonic_ns)
    lock: Lock = field(default_factory=Lock)

    def try_acquire(self, cost: int = 1) -> bool:
        with self.lock:
            then, self.stamp = self.stamp, time.monotonic_ns()
            earned = Fraction(self.stamp - then, 10**9) * Fraction(self.refill_rate)
            self.missing = max(self.missing - earned, Fraction(0))
            allowed = self.missing + cost <= self.capacity
            self.missing += cost * allowed
        return allowed
