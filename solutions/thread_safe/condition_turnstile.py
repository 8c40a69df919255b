"""A Condition guards a busy flag, which a woken thread looks at again."""

import threading
import time


class Turnstile:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.busy = False

    def __enter__(self) -> None:
        with self.changed:
            while self.busy:
                self.changed.wait()
            self.busy = True

    def __exit__(self, *_: object) -> None:
        with self.changed:
            self.busy = False
            self.changed.notify()


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.turnstile = Turnstile()

    def try_acquire(self) -> bool:
        with self.turnstile:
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
        self.turnstile = Turnstile()

    def try_acquire(self, cost: int = 1) -> bool:
        with self.turnstile:
            now = time.monotonic()
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
            if self.tokens < cost:
                return False
            self.tokens -= cost
            return True
