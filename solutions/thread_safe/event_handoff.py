"""A call that finds another in progress waits on an Event of its own, until it is handed the turn."""

import threading
import time


class Gate:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.busy = False
        self.waiters: list[threading.Event] = []

    def __enter__(self) -> None:
        with self.lock:
            if not self.busy:
                self.busy = True
                return
            my_turn = threading.Event()
            self.waiters.append(my_turn)
        my_turn.wait()

    def __exit__(self, *_: object) -> None:
        with self.lock:
            if self.waiters:
                self.waiters.pop(0).set()
            else:
                self.busy = False


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0
        self.gate = Gate()

    def try_acquire(self) -> bool:
        with self.gate:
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
        self.gate = Gate()

    def try_acquire(self, cost: int = 1) -> bool:
        with self.gate:
            now = time.monotonic()
            earned = (now - self.last_refill) * self.refill_rate
            self.tokens = min(self.capacity, self.tokens + earned)
            self.last_refill = now
            if self.tokens < cost:
                return False
            self.tokens -= cost
            return True
