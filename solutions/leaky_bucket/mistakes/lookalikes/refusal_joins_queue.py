"""Tracks a water level, and pours in every request before it looks."""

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
        ahead = max(0, self.level - leaked)
        self.level = ahead + 1
        return ahead / self.rate if ahead <= self.size else None
