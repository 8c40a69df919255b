"""Your bucket behaves like one whose timestamp stands still while it is full, so that idle time is paid out
after the next request. Move the timestamp even when there is no room for more tokens.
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
        if self.tokens < self.capacity:
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
        if self.tokens < cost:
            return False
        self.tokens -= cost
        return True
