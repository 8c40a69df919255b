"""Your bucket behaves like one that hands out the slots that went unused while it was idle, so a burst after a
pause leaves all at once. When the next free slot is past, start again from now.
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
        leaves = self.next_slot
        self.next_slot = leaves + self.gap
        self.waiting.append(leaves)
        return max(0.0, leaves - now)
