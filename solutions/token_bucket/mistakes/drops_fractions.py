"""Your bucket behaves like one that rounds the refill down whenever a request passes, so 1.5 tokens become 1 and
the half is lost. Keep the count as a float, and do not round it.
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
        tokens = min(self.capacity, self.tokens + earned)
        if tokens < cost:
            return False
        self.tokens = tokens - cost
        self.last_refill = now
        return True
