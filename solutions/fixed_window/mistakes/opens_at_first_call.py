"""Your windows open when a user calls, and last `window` seconds from then. They should follow the clock: take the
window number from `time.monotonic() // window`.
"""

import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.seen: dict[str, tuple[float, int]] = {}

    def try_acquire(self, user: str) -> bool:
        now = time.monotonic()
        opened, count = self.seen.get(user, (now, 0))
        if now - opened >= self.window:
            opened, count = now, 0
        if count >= self.limit:
            return False
        self.seen[user] = (opened, count + 1)
        return True
