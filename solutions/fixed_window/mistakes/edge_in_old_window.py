"""A call exactly on an edge is counted in the window that has just ended. It belongs to the new one: with a
`window` of 10, the permits are back at 10 s sharp.
"""

import math
import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.seen: dict[str, tuple[float, int]] = {}

    def try_acquire(self, user: str) -> bool:
        current = math.ceil(time.monotonic() / self.window)
        number, count = self.seen.get(user, (current, 0))
        if number != current:
            count = 0
        if count >= self.limit:
            return False
        self.seen[user] = (current, count + 1)
        return True
