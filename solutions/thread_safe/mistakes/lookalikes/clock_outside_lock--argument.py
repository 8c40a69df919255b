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
        self.size, self.rate = capacity, refill_rate
        self.level, self.stamp = float(capacity), time.time_ns()
        self.lock = threading.Lock()

    def try_acquire(self, cost: int = 1) -> bool:
        return self.decide(cost, time.time_ns())

    def decide(self, cost: int, now: int) -> bool:
        with self.lock:
            level = min(self.size, self.level + (now - self.stamp) * self.rate / 1e9)
            if level >= cost:
                self.level, self.stamp = level - cost, now
            return level >= cost
