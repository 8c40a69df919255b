import threading
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.lock = threading.Lock()

    def try_acquire(self) -> bool:
        if self.left() < 1:
            return False
        self.spend()
        return True

    def left(self) -> int:
        with self.lock:
            return self.max - self.used

    def spend(self) -> None:
        with self.lock:
            self.used += 1


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = capacity
        self.last_refill = time.monotonic()
        self.lock = threading.Lock()

    def try_acquire(self, cost: int = 1) -> bool:
        if self.level() < cost:
            return False
        self.spend(cost)
        return True

    def level(self) -> float:
        with self.lock:
            now = time.monotonic()
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
            return self.tokens

    def spend(self, cost: int) -> None:
        with self.lock:
            self.tokens -= cost
