"""After a pause, your counter still holds the `previous` that it had before. When a whole window
went by with no calls, set both counts to 0.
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
            self.previous = self.current if adjacent else self.previous
            self.number, self.current = number, 0
        weight = 1 - gone / self.window
        if self.previous * weight + self.current >= self.limit:
            return False
        self.current += 1
        return True
