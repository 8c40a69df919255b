"""Your bucket behaves like one that adds whole tokens on a fixed beat, even while it is full. So a token can
come back too soon after it is spent. Refill continuously, and let fractions overflow too.
"""

import time


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = capacity
        self.last_refill = time.monotonic()

    def try_acquire(self, cost: int = 1) -> bool:
        now = time.monotonic()
        earned = int((now - self.last_refill) * self.refill_rate)
        self.tokens = min(self.capacity, self.tokens + earned)
        if earned:
            self.last_refill += earned / self.refill_rate
        if self.tokens < cost:
            return False
        self.tokens -= cost
        return True
