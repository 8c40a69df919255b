"""Your bucket puts a refused request in the queue anyway, so a client that keeps asking keeps it full. Return
`None` before you book anything.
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
        full = len(self.waiting) >= self.capacity
        leaves = max(now, self.next_slot)
        self.next_slot = leaves + self.gap
        self.waiting.append(leaves)
        return None if full else leaves - now
