"""Your verdicts are right, but memory grows with every denied call, so a flood could use it all up.
Store nothing for a request that you deny.
"""

import time
from collections import deque


class SlidingWindowLog:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.log: deque[float] = deque()
        self.denied: list[float] = []

    def try_acquire(self) -> bool:
        now = time.monotonic()
        while self.log and now - self.log[0] >= self.window:
            self.log.popleft()
        if len(self.log) >= self.limit:
            self.denied.append(now)
            return False
        self.log.append(now)
        return True
