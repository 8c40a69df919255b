"""A denied call gives `None`, which is what Python returns when a method ends without a value. Return `False` when
no permit is left.
"""

import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.seen: dict[str, tuple[float, int]] = {}

    def try_acquire(self, user: str) -> bool | None:
        current = time.monotonic() // self.window
        number, count = self.seen.get(user, (current, 0))
        if number != current:
            count = 0
        if count < self.limit:
            self.seen[user] = (current, count + 1)
            return True
