"""Your limiters share their counts, so a call on one uses up permits of another. Make a new dict in `__init__`,
not on the class, in a global or as a default argument.
"""

import time


class FixedWindowLimiter:
    seen: dict[str, tuple[float, int]] = {}

    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        current = time.monotonic() // self.window
        number, count = self.seen.get(user, (current, 0))
        if number != current:
            count = 0
        if count >= self.limit:
            return False
        self.seen[user] = (current, count + 1)
        return True
