"""Your `try_acquire` gives `None` whether the request passes or not. Printing an answer does not hand it to the
caller: `return` True or False.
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
            print(False)
        else:
            self.tokens -= cost
            print(True)
