"""Your bucket behaves like one that waits until a whole token is due, then adds only whole tokens and restarts
its clock. The part of a token left over is lost. Add the fractions too.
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
        if earned > 0:
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
        if self.tokens < cost:
            return False
        self.tokens -= cost
        return True
