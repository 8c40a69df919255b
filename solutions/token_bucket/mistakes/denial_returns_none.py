"""A denied request gets `None` from your bucket, which is what a function gives when it ends without a value.
Return `False`.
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
        if self.tokens >= cost:
            self.tokens -= cost
            return True
