"""Your windows start when the limiter is made. They should follow the clock: the window's number is
`now // window`, whenever the limiter was made.
"""

import time


class SlidingWindowCounter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.made = time.monotonic()
        self.number = 0.0
        self.previous = 0
        self.current = 0

    def try_acquire(self) -> bool:
        number, gone = divmod(time.monotonic() - self.made, self.window)
        if number != self.number:
            adjacent = number == self.number + 1
            self.previous = self.current if adjacent else 0
            self.number, self.current = number, 0
        weight = 1 - gone / self.window
        if self.previous * weight + self.current >= self.limit:
            return False
        self.current += 1
        return True
