"""Your limiter allows every call, as if the count never grew. Store the new count back in the dict, and make sure
that only a new window restarts it.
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
        self.seen[user] = (current, count)
        return True
