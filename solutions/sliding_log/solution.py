"""After pruning, the log holds just the admitted requests that are
younger than the window, so its length is the count that the rule asks
for. Times are appended in order, so the old ones are all at the front.
A denial adds nothing, so the log never has more than `limit` entries.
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
        self.log.append(now)
        return True
