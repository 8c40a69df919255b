"""Your limiter allows one call fewer than `limit` in every window. Check where a count starts, and whether you
count a call before you judge it.
"""

import time
from collections import Counter


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.calls: Counter[object] = Counter()

    def try_acquire(self, user: str) -> bool:
        key = user, time.monotonic() // self.window
        self.calls[key] += 1
        return self.calls[key] < self.limit
