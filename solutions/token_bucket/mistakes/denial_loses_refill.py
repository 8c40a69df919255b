"""Your bucket behaves like one that moves its timestamp on a denial but throws away the tokens earned up to
then. Store the count and its time together, or store neither.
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
        tokens = min(self.capacity, self.tokens + earned)
        self.last_refill = now
        if tokens < cost:
            return False
        self.tokens = tokens - cost
        return True
