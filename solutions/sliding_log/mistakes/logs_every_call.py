"""Your log behaves like one that records every call, denied or not. Retries then lock a client out,
and a flood fills your memory. Add an entry only when the request passes.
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
        self.log.append(now)
        return len(self.log) <= self.limit
