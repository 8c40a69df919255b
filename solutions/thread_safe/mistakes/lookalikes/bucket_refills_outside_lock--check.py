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
        with self.lock:
            now = time.monotonic()
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
        if self.tokens < cost:
            return False
        with self.lock:
            self.tokens -= cost
        return True
