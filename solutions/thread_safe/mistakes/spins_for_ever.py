"""Two threads in your `RateLimiter` can keep retrying for ever, each waiting for the other to give way. One lock is
enough: take it with `with`, and let it do the waiting.
"""

import threading
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.read_lock = threading.Lock()
        self.write_lock = threading.Lock()

    def try_acquire(self) -> bool:
        with self.read_lock:
            while not self.write_lock.acquire(blocking=False):
                pass
            spent = self.used >= self.max
            self.write_lock.release()
        if spent:
            return False
        with self.write_lock:
            while not self.read_lock.acquire(blocking=False):
                pass
            try:
                if self.used >= self.max:
                    return False
                self.used += 1
                return True
            finally:
                self.read_lock.release()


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
