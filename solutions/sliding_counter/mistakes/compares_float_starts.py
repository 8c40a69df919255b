"""With a window such as 0.1 s, your counter sometimes loses the previous count. Floats are inexact:
`3 * 0.1 - 0.1` is not `0.2`. Tell neighbouring windows by their whole numbers, not by their start times.
"""

import time


class SlidingWindowCounter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.start = time.monotonic() // window * window
        self.previous = 0
        self.current = 0

    def try_acquire(self) -> bool:
        number, gone = divmod(time.monotonic(), self.window)
        start = number * self.window
        if start != self.start:
            adjacent = start - self.window == self.start
            self.previous = self.current if adjacent else 0
            self.start, self.current = start, 0
        weight = 1 - gone / self.window
        if self.previous * weight + self.current >= self.limit:
            return False
        self.current += 1
        return True
