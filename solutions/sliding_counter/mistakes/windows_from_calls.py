"""Your windows start at the call that finds the last one over, so they drift. They should follow
the clock: each starts at a whole multiple of `window`.
"""

import time


class SlidingWindowCounter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.start = time.monotonic()
        self.previous = 0
        self.current = 0

    def try_acquire(self) -> bool:
        now = time.monotonic()
        if now - self.start >= self.window:
            adjacent = now - self.start < 2 * self.window
            self.previous = self.current if adjacent else 0
            self.start, self.current = now, 0
        weight = 1 - (now - self.start) / self.window
        if self.previous * weight + self.current >= self.limit:
            return False
        self.current += 1
        return True
