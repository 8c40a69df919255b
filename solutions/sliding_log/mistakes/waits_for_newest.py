"""Your limiter frees nothing until its newest request is a window old. Each request leaves on its
own: prune from the oldest end.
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
        while self.log and now - self.log[-1] >= self.window:
            self.log.popleft()
        if len(self.log) >= self.limit:
            return False
        self.log.append(now)
        return True
