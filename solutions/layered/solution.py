"""Look in every bucket, then take from all of them, under one lock.

Nothing is taken until every layer can pay, so a denial costs nothing.
The clock, the dict and the sweep are inside the lock too, so a request
is one step to other threads. Tuple keys that name their layer cannot
collide. A full bucket is just like a new one, so the sweep changes no
answer, and it runs before this call has fetched any bucket.
"""

import threading
import time

Limit = tuple[int, float]
Key = tuple[str, ...]
CALLS_PER_SWEEP = 1000


class Bucket:
    def __init__(self, limit: Limit, now: float) -> None:
        self.capacity, self.rate = limit
        self.tokens: float = self.capacity
        self.last_refill = now

    def refill(self, now: float) -> None:
        earned = (now - self.last_refill) * self.rate
        self.tokens = min(self.capacity, self.tokens + earned)
        self.last_refill = now


class LayeredLimiter:
    def __init__(
        self,
        per_endpoint: dict[str, Limit],
        per_ip: Limit,
        overall: Limit,
    ) -> None:
        self.per_endpoint = per_endpoint
        self.per_ip = per_ip
        self.overall = overall
        self.buckets: dict[Key, Bucket] = {}
        self.calls = 0
        self.lock = threading.Lock()

    def try_acquire(self, user: str, ip: str, endpoint: str) -> bool:
        limits = {("overall",): self.overall, ("ip", ip): self.per_ip}
        if endpoint in self.per_endpoint:
            limits["user", user, endpoint] = self.per_endpoint[endpoint]
        with self.lock:
            now = time.monotonic()
            self.calls += 1
            if self.calls % CALLS_PER_SWEEP == 0:
                self.sweep(now)
            buckets = [self.bucket(k, limits[k], now) for k in limits]
            if any(bucket.tokens < 1 for bucket in buckets):
                return False
            for bucket in buckets:
                bucket.tokens -= 1
            return True

    def bucket(self, key: Key, limit: Limit, now: float) -> Bucket:
        if key not in self.buckets:
            self.buckets[key] = Bucket(limit, now)
        self.buckets[key].refill(now)
        return self.buckets[key]

    def sweep(self, now: float) -> None:
        for key, bucket in list(self.buckets.items()):
            bucket.refill(now)
            if bucket.tokens >= bucket.capacity:
                del self.buckets[key]
