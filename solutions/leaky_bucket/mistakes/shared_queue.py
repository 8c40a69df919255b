"""Your buckets share one queue, so requests waiting in one take up places in another. Make the queue in
`__init__`, not in the class body or as a default argument.
"""

import time
from collections import deque


class LeakyBucket:
    waiting: deque[float] = deque()

    def __init__(self, capacity: int, leak_rate: float) -> None:
        self.capacity = capacity
        self.gap = 1 / leak_rate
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
        return leaves - now
