"""Your bucket can act on an old clock reading after another thread has stored a newer one, so its time runs
backwards. Read the clock inside the lock, or use the later of your reading and the stored one.
"""

import threading
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.lock = threading.Lock()

    def try_acquire(self) -> bool:
        with self.lock:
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
        self.lock = threading.Lock()

    def try_acquire(self, cost: int = 1) -> bool:
        now = time.monotonic()
        with self.lock:
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
            if self.tokens < cost:
                return False
            self.tokens -= cost
            return True
