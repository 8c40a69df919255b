"""In your `RateLimiter`, the check or the change is outside the lock, so two threads can both see room. Put both in
the same `with` block.
"""

import threading
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.lock = threading.Lock()

    def try_acquire(self) -> bool:
        if self.used >= self.max:
            return False
        with self.lock:
            self.used += 1
        return True


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = capacity
        self.last_refill = time.monotonic()
        self.lock = threading.Lock()

    def try_acquire(self, cost: int = 1) -> bool:
        with self.lock:
            now = time.monotonic()
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
            if self.tokens < cost:
                return False
            self.tokens -= cost
            return True
