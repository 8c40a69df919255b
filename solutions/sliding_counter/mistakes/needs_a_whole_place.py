"""Your counter denies at an estimate of 6.5 out of 7, as if it rounded up or added the new request
first. Compare the estimate itself: `estimate < limit`.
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
            adjacent = number == self.number + 1
            self.previous = self.current if adjacent else 0
            self.number, self.current = number, 0
        weight = 1 - gone / self.window
        if self.previous * weight + self.current + 1 > self.limit:
            return False
        self.current += 1
        return True
