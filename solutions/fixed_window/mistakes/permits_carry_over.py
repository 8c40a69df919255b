"""Your limiter saves up the permits that a user did not spend. Each window has exactly `limit` permits, whatever
was left before.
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
        count -= int(current - number) * self.limit
        if count >= self.limit:
            return False
        self.seen[user] = (current, count + 1)
        return True
