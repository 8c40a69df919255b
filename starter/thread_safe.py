"""Two limiters that are right for one thread, and wrong for two.

Grade this file before you change it, to see the race.
"""

import threading
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        # Step 1: what will make the threads take turns?

    def try_acquire(self) -> bool:
        # Step 2: another thread can run between any two of these lines.
        if self.used >= self.max:
            return False
        self.used += 1
        return True


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = capacity
        self.last_refill = time.monotonic()

    def try_acquire(self, cost: int = 1) -> bool:
        # Step 3: the same again, but here time can also pass between
        # any two lines. Which of them must act as one step?
        now = time.monotonic()
        earned = (now - self.last_refill) * self.refill_rate
        self.tokens = min(self.capacity, self.tokens + earned)
        self.last_refill = now
        if self.tokens < cost:
            return False
        self.tokens -= cost
        return True
