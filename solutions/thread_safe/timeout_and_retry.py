"""A timeout is harmless when the call tries again."""

import threading
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.lock = threading.Lock()

    def try_acquire(self) -> bool:
        while not self.lock.acquire(timeout=0.5):
            print("still waiting")
        try:
            if self.used >= self.max:
                return False
            self.used += 1
            return True
        finally:
            self.lock.release()


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.tokens: float = capacity
        self.last_refill = time.monotonic()
        self.lock = threading.Lock()

    def try_acquire(self, cost: int = 1) -> bool:
        while not self.lock.acquire(timeout=0.5):
            print("still waiting")
        try:
            now = time.monotonic()
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
            if self.tokens < cost:
                return False
            self.tokens -= cost
            return True
        finally:
            self.lock.release()
