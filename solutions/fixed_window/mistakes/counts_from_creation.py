"""Your windows are measured from the moment that the limiter was made. They should follow the clock itself: divide
the clock's reading by `window`, with no start time taken off.
"""

import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.seen: dict[str, tuple[float, int]] = {}
        self.start = time.monotonic()

    def try_acquire(self, user: str) -> bool:
        current = (time.monotonic() - self.start) // self.window
        number, count = self.seen.get(user, (current, 0))
        if number != current:
            count = 0
        if count >= self.limit:
            return False
        self.seen[user] = (current, count + 1)
        return True
