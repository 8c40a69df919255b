"""Even and odd windows take turns in two slots. The arithmetic is exact, and a lock guards it."""

import time
from dataclasses import dataclass, field
from fractions import Fraction
from threading import Lock


@dataclass
class SlidingWindowCounter:
    limit: int
    window: float
    slots: list[tuple[int, int]] = field(default_factory=lambda: [(0, 0), (1, 0)])
    lock: Lock = field(default_factory=Lock)

    def __post_init__(self) -> None:
        if self.limit < 1 or self.window <= 0:
            raise ValueError("limit and window must be positive")
        self.span = round(self.window * 10**9)

    def count(self, number: int) -> int:
        owner, count = self.slots[number % 2]
        return count if owner == number else 0

    def try_acquire(self) -> bool:
        with self.lock:
            number, f = divmod(Fraction(time.time_ns(), self.span), 1)
            if self.count(number - 1) * (1 - f) + self.count(number) >= self.limit:
                return False
            self.slots[number % 2] = (number, self.count(number) + 1)
            return True
