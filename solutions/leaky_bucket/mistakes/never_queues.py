"""Your bucket tells every request to leave at once, and never refuses one. A request that has just left still
decides when the next may go: remember the next free slot, even while nobody waits.
"""

import time
from collections import deque


class LeakyBucket:
    def __init__(self, capacity: int, leak_rate: float) -> None:
        self.capacity = capacity
        self.gap = 1 / leak_rate
        self.waiting: deque[float] = deque()  # when each one leaves

    def reserve(self) -> float | None:
        now = time.monotonic()
        while self.waiting and self.waiting[0] <= now:
            self.waiting.popleft()
        if len(self.waiting) >= self.capacity:
            return None
        leaves = self.waiting[-1] + self.gap if self.waiting else now
        self.waiting.append(leaves)
        return leaves - now
