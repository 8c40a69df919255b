"""Numbers the requests of each unbroken run, on a clock of whole milliseconds."""

import math
import time


class LeakyBucket:
    def __init__(self, capacity: int, leak_rate: float) -> None:
        self.capacity, self.rate = capacity, leak_rate
        self.began = self.booked = 0

    def reserve(self) -> float | None:
        ms = int(time.monotonic() * 1000)
        gaps_gone = (ms - self.began) * self.rate / 1000
        if gaps_gone >= self.booked:
            self.began, self.booked = ms, 1
            return 0
        if self.booked - 1 - math.floor(gaps_gone) >= self.capacity:
            return None
        self.booked += 1
        return (self.booked - 1 - gaps_gone) / self.rate
