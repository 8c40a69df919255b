"""Your limiter allows one call more than `limit` in every window. Make sure that the first call is counted, and
deny as soon as the count has reached `limit`.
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
        if count > self.limit:
            return False
        self.seen[user] = (current, count + 1)
        return True
