import threading

import counter
import token_bucket


class RateLimiter(counter.RateLimiter):
    def __init__(self, max: int) -> None:
        super().__init__(max)
        self.lock = threading.Lock()

    def try_acquire(self) -> bool:
        with self.lock:
            return super().try_acquire()


class TokenBucket(token_bucket.TokenBucket):
    def __init__(self, capacity: int, refill_rate: float) -> None:
        super().__init__(capacity, refill_rate)
        self.lock = threading.Lock()
