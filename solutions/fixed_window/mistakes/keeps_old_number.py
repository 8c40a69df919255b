"""After a user's first window, every call is allowed, as if each one opened a new window. When you restart a
count, store the new window number with it.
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
            return False
        self.seen[user] = (number, count + 1)
        return True
