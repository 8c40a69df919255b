"""Your classes behave as if the first call makes the lock. Two first calls can then each make their own, and
neither waits. Make the lock in `__init__`, before any thread can call.
"""

import threading
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.lock: threading.Lock | None = None

    def try_acquire(self) -> bool:
        if self.lock is None:
            self.lock = threading.Lock()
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
        self.lock: threading.Lock | None = None

    def try_acquire(self, cost: int = 1) -> bool:
        if self.lock is None:
            self.lock = threading.Lock()
        with self.lock:
            now = time.monotonic()
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
            if self.tokens < cost:
                return False
            self.tokens -= cost
            return True
