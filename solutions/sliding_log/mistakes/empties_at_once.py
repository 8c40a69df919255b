"""Your limiter forgets all its requests as soon as the oldest is a window old. The younger ones
still count: remove only the entries that are too old.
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
            self.log.clear()
        if len(self.log) >= self.limit:
            return False
        self.log.append(now)
        return True
