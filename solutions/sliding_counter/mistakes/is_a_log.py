"""Your limiter behaves like the exact log of {{lesson:sliding_log}}. This lesson asks for the
estimate: keep two counts, and compare `previous * (1 - f) + current` with the limit.
"""

import time
from collections import deque


class SlidingWindowCounter:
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
        self.log.append(now)
        return True
