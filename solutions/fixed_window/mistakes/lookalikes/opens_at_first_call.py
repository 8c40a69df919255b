"""Stores a deadline, and counts down."""

import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.ends: dict[str, float] = {}
        self.left: dict[str, int] = {}

    def try_acquire(self, user: str) -> bool:
        if self.ends.get(user, 0) <= time.time():
            self.ends[user] = time.time() + self.window
            self.left[user] = self.limit
        self.left[user] -= 1
        return self.left[user] >= 0
