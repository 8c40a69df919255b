"""Your bucket behaves like one that reads the clock in whole seconds, so tokens arrive in lumps. Keep the
fraction of a second.
"""

import time


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = capacity
        self.last_refill = int(time.monotonic())

    def try_acquire(self, cost: int = 1) -> bool:
        now = int(time.monotonic())
        earned = (now - self.last_refill) * self.refill_rate
        self.tokens = min(self.capacity, self.tokens + earned)
        self.last_refill = now
        if self.tokens < cost:
            return False
        self.tokens -= cost
        return True
