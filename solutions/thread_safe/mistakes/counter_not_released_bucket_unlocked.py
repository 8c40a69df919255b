"""After a denial your `RateLimiter` still holds its lock, so the next call waits for ever. Use `with`, which
releases the lock on every way out. Then make your bucket safe too.
"""

import threading
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.lock = threading.Lock()

    def try_acquire(self) -> bool:
        self.lock.acquire()
        if self.used >= self.max:
            return False
        self.used += 1
        self.lock.release()
        return True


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
            return False
        self.tokens -= cost
        return True
