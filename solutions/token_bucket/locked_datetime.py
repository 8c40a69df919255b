"""Reads the wall clock through datetime, takes a lock, and allows for rounding with an epsilon."""

import threading
from datetime import UTC, datetime


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self._capacity, self._rate = capacity, refill_rate
        self._tokens = float(capacity)
        self._updated = datetime.now(UTC)
        self._lock = threading.Lock()

    def _refill(self) -> None:
        before, self._updated = self._updated, datetime.now(UTC)
        self._tokens += (self._updated - before).total_seconds() * self._rate
        if self._tokens > self._capacity:
            self._tokens = self._capacity

    def try_acquire(self, cost: int = 1) -> bool:
        with self._lock:
            self._refill()
            if self._tokens + 1e-9 >= cost:
                self._tokens = max(0.0, self._tokens - cost)
                return True
            return False
