"""Leaves the user out of the key."""

import time
from collections import Counter


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.calls: Counter[object] = Counter()

    def try_acquire(self, user: str) -> bool:
        key = time.monotonic() // self.window
        self.calls[key] += 1
        return self.calls[key] <= self.limit
