"""Your bucket behaves like one that rounds its rate to a whole number, so 0.25 a second becomes nothing and 1.67
becomes 2. Use the rate as it is given.
"""

import time


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = round(refill_rate)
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
