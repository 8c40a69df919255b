"""`try_acquire` gives its caller `None` every time. Hand the answer back with `return`: printing it only puts it
on the screen.
"""

import time
from collections import Counter


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.calls: Counter[object] = Counter()

    def try_acquire(self, user: str) -> None:
        key = user, time.monotonic() // self.window
        self.calls[key] += 1
        print(self.calls[key] <= self.limit)
