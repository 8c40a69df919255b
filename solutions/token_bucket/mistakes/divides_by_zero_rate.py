"""Your bucket divides by zero when the rate is 0, which is a valid rate: the tokens just never come back.
Multiply the elapsed time by the rate, or treat 0 separately.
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
        earned = (now - self.last_refill) / (1 / self.refill_rate)
        self.tokens = min(self.capacity, self.tokens + earned)
        self.last_refill = now
        if self.tokens < cost:
            return False
        self.tokens -= cost
        return True
