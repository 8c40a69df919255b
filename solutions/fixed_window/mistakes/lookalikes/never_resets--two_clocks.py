"""Sets the deadline by one clock and watches another."""

import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.ends = (time.time() // window + 1) * window
        self.left: dict[str, int] = {}

    def try_acquire(self, user: str) -> bool:
        if time.monotonic() >= self.ends:
            self.ends = (time.time() // self.window + 1) * self.window
            self.left.clear()
        self.left[user] = self.left.get(user, self.limit) - 1
        return self.left[user] >= 0
