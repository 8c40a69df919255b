"""The counts move on before every decision, so they always belong to
this window and the one just before it; a skipped window counts as 0.
One reading of the clock gives both the window and the weight, so the
two cannot disagree. The state is three numbers, whatever the traffic.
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
        if self.previous * weight + self.current >= self.limit:
            return False
        self.current += 1
        return True
