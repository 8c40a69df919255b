"""Your verdicts are right, but memory grows as time goes by. An entry that is a window old never
counts again: remove it, rather than just skipping it.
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
        if len(self.log) >= self.limit and now - self.log[-self.limit] < self.window:
            return False
        self.log.append(now)
        return True
