"""Tracks a water level, and truncates it."""

from dataclasses import dataclass, field
from time import time_ns


@dataclass
class LeakyBucket:
    size: int
    rate: float
    level: float = 0
    seen: int = field(default_factory=time_ns)

    def reserve(self) -> float | None:
        before, self.seen = self.seen, time_ns()
        leaked = (self.seen - before) / 10**9 * self.rate
        self.level = max(0, self.level - leaked)
        if int(self.level) > self.size:
            return None
        self.level += 1
        return (self.level - 1) / self.rate
