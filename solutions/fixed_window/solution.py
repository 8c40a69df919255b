"""The window number comes from the clock alone, so the edges are the same
for every user. A count is stored with its window's number and ignored in
any other window, so no timer is needed, however long a user stays away.
Only an allowed call writes anything.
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
        self.seen[user] = (current, count + 1)
        return True
