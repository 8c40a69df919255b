"""Some full buckets are never forgotten. Check that denied calls count towards the sweep, that it covers users and
addresses, that it refills each bucket first, and that it drops a full one even if its rate is 0.
"""

import threading
import time

Limit = tuple[int, float]
Key = tuple[str, ...]


class Bucket:
    def __init__(self, limit: Limit, now: float) -> None:
        self.capacity, self.rate = limit
        self.tokens: float = self.capacity
        self.last_refill = now

    def refill(self, now: float) -> float:
        self.tokens = min(self.capacity, self.tokens + (now - self.last_refill) * self.rate)
        self.last_refill = now
        return self.tokens


class LayeredLimiter:
    def __init__(self, per_endpoint: dict[str, Limit], per_ip: Limit, overall: Limit) -> None:
        self.per_endpoint, self.per_ip, self.overall = per_endpoint, per_ip, overall
        self.buckets: dict[Key, Bucket] = {}
        self.calls = 0
        self.lock = threading.Lock()

    def sweep(self, now: float) -> None:
        self.calls += 1
        if self.calls % 50 == 0:
            self.buckets = {key: b for key, b in self.buckets.items() if b.tokens < b.capacity}

    def try_acquire(self, user: str, ip: str, endpoint: str) -> bool:
        limits: dict[Key, Limit] = {("ip", ip): self.per_ip, ("overall",): self.overall}
        if endpoint in self.per_endpoint:
            limits = {("user", user, endpoint): self.per_endpoint[endpoint], **limits}
        with self.lock:
            now = time.monotonic()
            self.sweep(now)
            buckets = [self.buckets.setdefault(key, Bucket(limit, now)) for key, limit in limits.items()]
            if any(bucket.refill(now) < 1 for bucket in buckets):
                return False
            for bucket in buckets:
                bucket.tokens -= 1
            return True
