"""Only the first user to call in a new window gets fresh permits, and the others keep their old counts. Store a
window number for each user, or clear every count when the window changes.
"""

import time
from collections import Counter


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.number = -1.0
        self.calls: Counter[str] = Counter()

    def try_acquire(self, user: str) -> bool:
        current = time.monotonic() // self.window
        if current != self.number:
            self.number = current
            self.calls[user] = 0
        self.calls[user] += 1
        return self.calls[user] <= self.limit
