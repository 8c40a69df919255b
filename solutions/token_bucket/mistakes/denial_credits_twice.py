"""Your bucket behaves like one that keeps the refill on a denial but leaves its timestamp behind, so the same
seconds are credited again. Store the count and its time together.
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
        self.tokens = min(self.capacity, self.tokens + earned)
        if self.tokens < cost:
            return False
        self.tokens -= cost
        self.last_refill = now
        return True
