"""Requests that had to wait never give up their places in your queue, so once it is full it refuses for ever.
Before you count, drop those whose time to leave has come.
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
        if len(self.waiting) >= self.capacity:
            return None
        leaves = max(now, self.next_slot)
        self.next_slot = leaves + self.gap
        if leaves > now:
            self.waiting.append(leaves)
        return leaves - now
