"""Your log behaves like one that counts its entries before it prunes them, so requests that are
already too old cause a denial. Prune first, then count.
"""

import time
from collections import deque


class SlidingWindowLog:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.log: deque[float] = deque()

    def try_acquire(self) -> bool:
        now = time.monotonic()
        full = len(self.log) >= self.limit
        while self.log and now - self.log[0] >= self.window:
            self.log.popleft()
        if full:
            return False
        self.log.append(now)
        return True
