"""Each call first credits the time since the last one, then decides.

The count and the timestamp always move together, so every second is
credited exactly once. The count is a float, so no fraction is lost.
The cap comes before the test, so time spent full earns nothing and a
cost above the capacity never passes. Nothing divides by the rate, so
a rate of 0 needs no special case.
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
            return False
        self.tokens -= cost
        return True
