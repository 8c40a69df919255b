"""Your bucket behaves like one that lets a request pay out of the overflow, and applies the capacity only
afterwards. Cap the count before you compare it with the cost.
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
        tokens = self.tokens + earned
        self.tokens = min(self.capacity, tokens)
        self.last_refill = now
        if tokens < cost:
            return False
        self.tokens = min(self.capacity, tokens - cost)
        return True
