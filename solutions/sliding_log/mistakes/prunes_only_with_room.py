"""Once your log is full it stays full, as if it were pruned only when a request passes. Prune
before you decide, on every call.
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
        if len(self.log) >= self.limit:
            return False
        while self.log and now - self.log[0] >= self.window:
            self.log.popleft()
        self.log.append(now)
        return True
