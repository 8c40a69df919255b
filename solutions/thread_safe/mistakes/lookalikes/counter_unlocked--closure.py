import threading
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        left = max

        def try_acquire() -> bool:
            nonlocal left
            if left > 0:
                left -= 1
                return True
            return False

        self.try_acquire = try_acquire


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
