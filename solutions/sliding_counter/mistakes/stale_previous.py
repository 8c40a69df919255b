"""After a pause, your counter treats the last window that had a call as the previous one. If a
whole window went by with no calls, `previous` is 0.
"""

import time


class SlidingWindowCounter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.number = time.monotonic() // window
        self.previous = 0
        self.current = 0

    def try_acquire(self) -> bool:
        number, gone = divmod(time.monotonic(), self.window)
        if number != self.number:
            self.previous = self.current
            self.number, self.current = number, 0
        weight = 1 - gone / self.window
        if self.previous * weight + self.current >= self.limit:
            return False
        self.current += 1
        return True
