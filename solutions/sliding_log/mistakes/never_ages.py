"""Your limiter admits `limit` requests and then never another. Drop each entry once it is `window`
seconds old, and take every time from the same clock.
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
        self.log.append(time.time())
        return True
