"""A denied request empties your bucket, so a cheaper or later one finds nothing. When the tokens do not cover
the cost, leave them all there.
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
        self.last_refill = now
        if self.tokens < cost:
            self.tokens = 0
            return False
        self.tokens -= cost
        return True
