"""Works in whole nanoseconds under a lock, with a key for each user and window."""

import threading
import time
from collections import Counter


class FixedWindowLimiter:
    __slots__ = ("_limit", "_lock", "_used", "_window_ns")

    def __init__(self, limit: int, window: float) -> None:
        if limit < 1 or window <= 0:
            raise ValueError("limit and window must be positive")
        self._limit = limit
        self._window_ns = round(window * 10**9)
        self._used: Counter[tuple[str, int]] = Counter()
        self._lock = threading.Lock()

    def try_acquire(self, user: str) -> bool:
        with self._lock:
            key = user, time.monotonic_ns() // self._window_ns
            allowed = self._used[key] < self._limit
            self._used[key] += allowed
            return allowed
