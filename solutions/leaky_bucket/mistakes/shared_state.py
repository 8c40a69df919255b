"""Your buckets share their next free slot, so a request to one delays requests to another. Keep it on `self`,
not on the class or in a global.
"""

import time
from collections import deque


class LeakyBucket:
    next_slot: float

    def __init__(self, capacity: int, leak_rate: float) -> None:
        self.capacity = capacity
        self.gap = 1 / leak_rate
        self.waiting: deque[float] = deque()  # when each one leaves
        LeakyBucket.next_slot = time.monotonic()

    def reserve(self) -> float | None:
        now = time.monotonic()
        while self.waiting and self.waiting[0] <= now:
            self.waiting.popleft()
        if len(self.waiting) >= self.capacity:
            return None
        leaves = max(now, LeakyBucket.next_slot)
        LeakyBucket.next_slot = leaves + self.gap
        self.waiting.append(leaves)
        return leaves - now
