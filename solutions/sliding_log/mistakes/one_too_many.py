"""Your log admits one request more than the limit. When `limit` requests are in the window already,
the next must be denied: check that comparison.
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
        if len(self.log) > self.limit:
            return False
        self.log.append(now)
        return True
