"""Your objects share a variable, such as a global or a class attribute, that their separate locks cannot guard.
Keep each call's working values in local variables, and each object's state on `self`.
"""

import threading
import time

allowed = False


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.lock = threading.Lock()

    def try_acquire(self) -> bool:
        global allowed
        with self.lock:
            allowed = self.used < self.max
            self.used += allowed
            return allowed


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = capacity
        self.last_refill = time.monotonic()
        self.lock = threading.Lock()

    def try_acquire(self, cost: int = 1) -> bool:
        global allowed
        with self.lock:
            now = time.monotonic()
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
            allowed = self.tokens >= cost
            self.tokens -= cost * allowed
            return allowed
