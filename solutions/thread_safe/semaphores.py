"""The permits are a semaphore's count, and a semaphore of 1 is the bucket's lock."""

import threading
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.permits = threading.Semaphore(max)

    def try_acquire(self) -> bool:
        return self.permits.acquire(blocking=False)


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = capacity
        self.last_refill = time.monotonic()
        self.turn = threading.BoundedSemaphore(1)

    def try_acquire(self, cost: int = 1) -> bool:
        with self.turn:
            now = time.monotonic()
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
            if self.tokens < cost:
                return False
            self.tokens -= cost
            return True
