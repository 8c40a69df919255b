"""An RLock lets each helper take the lock that its caller already holds."""

import time
from threading import RLock


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.lock = RLock()

    def try_acquire(self) -> bool:
        with self.lock:
            if not self.left():
                return False
            self.used += 1
            return True

    def left(self) -> int:
        with self.lock:
            return self.max - self.used


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = capacity
        self.last_refill = time.monotonic()
        self.lock = RLock()

    def try_acquire(self, cost: int = 1) -> bool:
        with self.lock:
            self.refill()
            if self.tokens < cost:
                return False
            self.tokens -= cost
            return True

    def refill(self) -> None:
        with self.lock:
            now = time.monotonic()
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
