"""All your users draw on one count, so one user's calls get another denied. Keep a count for each user, in a dict."""

import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.number = -1.0
        self.count = 0

    def try_acquire(self, user: str) -> bool:
        current = time.monotonic() // self.window
        if current != self.number:
            self.number, self.count = current, 0
        if self.count >= self.limit:
            return False
        self.count += 1
        return True
