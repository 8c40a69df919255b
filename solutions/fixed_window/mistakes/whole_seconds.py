"""Your limiter sees only whole seconds, so it misses an edge such as 0.5 s or 2.5 s. Divide the time by `window`
first, and round down afterwards.
"""

import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.seen: dict[str, tuple[float, int]] = {}

    def try_acquire(self, user: str) -> bool:
        current = int(time.monotonic()) // self.window
        number, count = self.seen.get(user, (current, 0))
        if number != current:
            count = 0
        if count >= self.limit:
            return False
        self.seen[user] = (current, count + 1)
        return True
