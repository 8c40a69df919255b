"""Counts whole tokens on a millisecond clock, and carries the fraction over separately."""

import time


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity, self.rate = capacity, refill_rate
        self.whole, self.carry = capacity, 0.0
        self.ms = int(time.time() * 1000)

    def try_acquire(self, cost: int = 1) -> bool:
        ms = int(time.time() * 1000)
        gained, self.carry = divmod(self.carry + (ms - self.ms) * self.rate, 1000)
        self.whole, self.ms = self.whole + int(gained), ms
        if self.whole >= self.capacity:
            self.whole, self.carry = self.capacity, 0.0
        if cost > self.whole:
            return False
        self.whole -= cost
        return True
