"""When no permit is left, your limiter sleeps until the next window. Return `False` at once, and leave the waiting
to the caller.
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
        if number != current:
            count = 0
        if count >= self.limit:
            time.sleep(self.window - time.monotonic() % self.window)
            current, count = current + 1, 0
        self.seen[user] = (current, count + 1)
        return True
