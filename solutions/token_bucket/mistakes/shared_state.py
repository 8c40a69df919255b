"""Your buckets share their tokens, so a request to one drains another. Keep the count and the timestamp on
`self`, not on the class or in a global.
"""

import time


class TokenBucket:
    tokens: float
    last_refill: float

    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        TokenBucket.tokens = capacity
        TokenBucket.last_refill = time.monotonic()

    def try_acquire(self, cost: int = 1) -> bool:
        now = time.monotonic()
        earned = (now - TokenBucket.last_refill) * self.refill_rate
        TokenBucket.tokens = min(self.capacity, TokenBucket.tokens + earned)
        TokenBucket.last_refill = now
        if TokenBucket.tokens < cost:
            return False
        TokenBucket.tokens -= cost
        return True
