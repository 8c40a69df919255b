"""Your bucket returns the clock reading at which the request leaves. The caller needs the seconds until then, so
subtract the time now.
"""

import time
from collections import deque


class LeakyBucket:
    def __init__(self, capacity: int, leak_rate: float) -> None:
        self.capacity = capacity
        self.gap = 1 / leak_rate
        self.waiting: deque[float] = deque()  # when each one leaves
        self.next_slot = time.monotonic()

    def reserve(self) -> float | None:
        now = time.monotonic()
        while self.waiting and self.waiting[0] <= now:
            self.waiting.popleft()
        if len(self.waiting) >= self.capacity:
            return None
        leaves = max(now, self.next_slot)
        self.next_slot = leaves + self.gap
        self.waiting.append(leaves)
        return leaves
