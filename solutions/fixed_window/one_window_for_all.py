"""Keeps one window number, and drops all the counts when it changes. Counting a denial changes no answer."""

import time
from collections import Counter


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.number: float | None = None
        self.calls: Counter[str] = Counter()

    def try_acquire(self, user: str) -> bool:
        current = time.monotonic() // self.window
        if current != self.number:
            self.number = current
            self.calls.clear()
        self.calls[user] += 1
        return self.calls[user] <= self.limit
