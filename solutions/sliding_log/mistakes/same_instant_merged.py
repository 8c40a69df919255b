"""Your log counts requests at the same instant as one, as a set or a dict keyed by time would. Each
admitted request must count, even when their times are equal.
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
        while self.log and now - self.log[0] >= self.window:
            self.log.popleft()
        if len(self.log) >= self.limit:
            return False
        if now not in self.log:
            self.log.append(now)
        return True
