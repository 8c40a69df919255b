"""After a pause of several windows your limiter allows too many calls, as if it caught up by one window on each
call. Go straight to the current window number.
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
        if number < current:
            number, count = number + 1, 0
        if count >= self.limit:
            return False
        self.seen[user] = (number, count + 1)
        return True
