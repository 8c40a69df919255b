"""Your bucket starts empty, so a new client must wait for its first token. Start it with `capacity` tokens."""

import time


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = 0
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
