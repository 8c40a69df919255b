"""A lock for each bucket, always taken in the order user, address, overall.

The table's lock is held only to borrow buckets and to return them. The sweep leaves borrowed ones alone.
"""

import threading
import time
from contextlib import ExitStack

Limit = tuple[int, float]


class Bucket:
    def __init__(self, capacity: int, rate: float) -> None:
        self.capacity, self.rate = capacity, rate
        self.spent, self.since = 0.0, 0.0
        self.borrowers = 0
        self.lock = threading.Lock()

    def owed(self, now: float) -> float:
        return max(0.0, self.spent - (now - self.since) * self.rate)


class LayeredLimiter:
    def __init__(self, per_endpoint: dict[str, Limit], per_ip: Limit, overall: Limit) -> None:
        self.per_endpoint, self.per_ip, self.overall = per_endpoint, per_ip, overall
        self.table: dict[object, Bucket] = {}
        self.table_lock = threading.Lock()
        self.calls = 0

    def borrow(self, wanted: list[tuple[object, Limit]]) -> list[Bucket]:
        with self.table_lock:
            self.calls += 1
            if self.calls % 500 == 0:
                now = time.monotonic()
                self.table = {key: b for key, b in self.table.items() if b.borrowers or b.owed(now)}
            buckets = [self.table.get(key) or self.table.setdefault(key, Bucket(*limit)) for key, limit in wanted]
            for bucket in buckets:
                bucket.borrowers += 1
            return buckets

    def try_acquire(self, user: str, ip: str, endpoint: str) -> bool:
        wanted: list[tuple[object, Limit]] = [(ip, self.per_ip), (None, self.overall)]
        if endpoint in self.per_endpoint:
            wanted.insert(0, ((user, endpoint), self.per_endpoint[endpoint]))
        buckets = self.borrow(wanted)
        with ExitStack() as held:
            for bucket in buckets:
                held.enter_context(bucket.lock)
            now = time.monotonic()
            allowed = all(bucket.owed(now) + 1 <= bucket.capacity for bucket in buckets)
            if allowed:
                for bucket in buckets:
                    bucket.spent, bucket.since = bucket.owed(now) + 1, now
        with self.table_lock:
            for bucket in buckets:
                bucket.borrowers -= 1
        return allowed
