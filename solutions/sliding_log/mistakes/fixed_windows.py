"""Your limiter starts afresh at fixed times on the clock, so twice the limit can pass around one of
them. Judge each entry by its own age, `now - entry`.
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
        while self.log and now // self.window != self.log[0] // self.window:
            self.log.popleft()
        if len(self.log) >= self.limit:
            return False
        self.log.append(now)
        return True
