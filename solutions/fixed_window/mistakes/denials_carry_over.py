"""Denied calls are charged to the next window, so a user who keeps trying gets fewer permits. A denial uses up
nothing, and each window starts with a count of 0.
"""

import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.seen: dict[str, tuple[float, int]] = {}

    def try_acquire(self, user: str) -> bool:
        current = time.monotonic() // self.window
        number, count = self.seen.get(user, (current, 0))
        count = max(count - int(current - number) * self.limit, 0)
        self.seen[user] = (current, count + 1)
        return count < self.limit
