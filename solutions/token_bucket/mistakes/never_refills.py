"""Tokens never come back to your bucket. On each call, read the clock and add the seconds since the last refill
times the rate, before you move the timestamp.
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
        self.last_refill = now
        earned = (now - self.last_refill) * self.refill_rate
        self.tokens = min(self.capacity, self.tokens + earned)
        if self.tokens < cost:
            return False
        self.tokens -= cost
        return True
