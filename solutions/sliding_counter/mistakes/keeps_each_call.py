"""Your verdicts are right, but memory grows with the calls in a window. The estimate needs only how
many were admitted: keep counts, not an entry for each call.
"""

import time


class SlidingWindowCounter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.number = time.monotonic() // window
        self.previous = 0
        self.current = 0
        self.times: list[float] = []

    def try_acquire(self) -> bool:
        number, gone = divmod(time.monotonic(), self.window)
        if number != self.number:
            adjacent = number == self.number + 1
            self.times.clear()
            self.previous = self.current if adjacent else 0
            self.number, self.current = number, 0
        weight = 1 - gone / self.window
        if self.previous * weight + self.current >= self.limit:
            return False
        self.times.append(gone)
        self.current = len(self.times)
        return True
