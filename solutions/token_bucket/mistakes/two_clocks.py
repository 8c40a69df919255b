"""Your bucket behaves like one that starts on one clock and goes on with another, so its first refill is hugely
negative. Read `time.monotonic()` everywhere.
"""

import time


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = capacity
        self.last_refill = time.time()

    def try_acquire(self, cost: int = 1) -> bool:
        now = time.monotonic()
        earned = (now - self.last_refill) * self.refill_rate
        self.tokens = min(self.capacity, self.tokens + earned)
        self.last_refill = now
        if self.tokens < cost:
            return False
        self.tokens -= cost
        return True
