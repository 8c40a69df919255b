"""Your bucket never overflows: the longer it is idle, the bigger the burst that it allows. After each refill,
cut the count down to the capacity.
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
        earned = (now - self.last_refill) * self.refill_rate
        self.tokens += earned
        self.last_refill = now
        if self.tokens < cost:
            return False
        self.tokens -= cost
        return True
