"""Numbers the calls from 0."""

import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.last: dict[tuple[str, float], int] = {}

    def try_acquire(self, user: str) -> bool:
        key = user, time.monotonic() // self.window
        self.last[key] = self.last.get(key, -1) + 1
        return self.last[key] <= self.limit
