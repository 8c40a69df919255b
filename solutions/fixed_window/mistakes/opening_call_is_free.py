"""When a user comes back in a new window, they get one call too many. The call that restarts the count takes a
permit too.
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
            self.seen[user] = (current, 0)
            return True
        if count >= self.limit:
            return False
        self.seen[user] = (current, count + 1)
        return True
