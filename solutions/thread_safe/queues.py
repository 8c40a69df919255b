"""The limiter fills a bounded queue. The bucket's state is the only item in a queue, so only the thread that took
it out can use it.
"""

import queue
import time


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.granted: queue.Queue[None] = queue.Queue(max)

    def try_acquire(self) -> bool:
        if self.max == 0:
            return False
        try:
            self.granted.put_nowait(None)
        except queue.Full:
            return False
        return True


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity, self.refill_rate = capacity, refill_rate
        self.box: queue.Queue[tuple[float, float]] = queue.Queue()
        self.box.put((capacity, time.monotonic()))

    def try_acquire(self, cost: int = 1) -> bool:
        tokens, then = self.box.get()
        now = time.monotonic()
        tokens = min(self.capacity, tokens + (now - then) * self.refill_rate)
        allowed = tokens >= cost
        self.box.put((tokens - cost if allowed else tokens, now))
        return allowed
