"""Counts by binary search, and prunes only once in 1,000 calls."""

import time
from bisect import bisect_right


class SlidingWindowLog:
    def __init__(self, limit: int, window: float) -> None:
        self.limit, self.window = limit, window
        self.times: list[float] = []
        self.calls = 0

    def try_acquire(self) -> bool:
        now = time.time()
        old = bisect_right(self.times, now - self.window)
        allowed = len(self.times) - old < self.limit
        if allowed:
            self.times.append(now)
        self.calls += 1
        if self.calls % 1000 == 0:
            del self.times[:old]
        return allowed
