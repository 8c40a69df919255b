"""Exact fractions in a dataclass, which stores when the bucket was last empty."""

import math
from collections import namedtuple
from dataclasses import dataclass
from fractions import Fraction
from time import perf_counter_ns

Decision = namedtuple("Decision", "allowed remaining retry_after")


@dataclass(slots=True)
class Gcra:
    burst: int
    per_second: float
    empty_at: Fraction | None = None

    def check(self, weight: int = 1) -> Decision:
        now, rate = Fraction(perf_counter_ns(), 10**9), Fraction(self.per_second)
        oldest = now - self.burst / rate
        self.empty_at = oldest if self.empty_at is None else max(self.empty_at, oldest)
        wait = max(self.empty_at + weight / rate - now, 0)
        if not wait:
            self.empty_at += weight / rate
        return Decision(not wait, math.floor((now - self.empty_at) * rate), math.inf if weight > self.burst else wait)
