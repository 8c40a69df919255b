"""A user's permits never come back, as if the window never changed. Read the same clock on every call, and start
the count again when the window number differs from the stored one.
"""

from collections import Counter


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.calls: Counter[object] = Counter()

    def try_acquire(self, user: str) -> bool:
        key = user
        self.calls[key] += 1
        return self.calls[key] <= self.limit
