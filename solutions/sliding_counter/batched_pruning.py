"""Keeps a count for each window, and drops the old ones only when 1,000 have gathered."""

import time
from collections import Counter


class SlidingWindowCounter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit, self.window = limit, window
        self.counts: Counter[int] = Counter()

    def try_acquire(self) -> bool:
        position = time.time_ns() / 1e9 / self.window
        number = int(position)
        if len(self.counts) >= 1000:
            self.counts = Counter({key: self.counts[key] for key in (number - 1, number)})
        estimate = self.counts[number - 1] * (1 - position % 1) + self.counts[number]
        if estimate < self.limit:
            self.counts[number] += 1
        return estimate < self.limit
