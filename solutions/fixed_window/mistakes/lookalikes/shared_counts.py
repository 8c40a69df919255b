"""Keeps the counts in a global."""

import time

numbers: dict[str, float] = {}
counts: dict[str, int] = {}


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        current = time.monotonic() // self.window
        if numbers.get(user) != current:
            numbers[user], counts[user] = current, 0
        if counts[user] < self.limit:
            counts[user] += 1
            return True
        return False
