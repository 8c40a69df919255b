"""Your limiters share one log, so a call to one uses up the other's limit. Make a new log for each
object, in `__init__`.
"""

import time
from collections import deque


class SlidingWindowLog:
    log: deque[float] = deque()

    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window

    def try_acquire(self) -> bool:
        now = time.monotonic()
        while self.log and now - self.log[0] >= self.window:
            self.log.popleft()
        if len(self.log) >= self.limit:
            return False
        self.log.append(now)
        return True
