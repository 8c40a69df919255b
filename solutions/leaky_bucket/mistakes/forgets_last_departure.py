"""Once nobody is waiting, your bucket lets a request go at once, even if the last one left a moment ago. The gap
still holds: remember the next free slot when the queue is empty.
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
        leaves = self.next_slot if self.waiting or self.next_slot == now + self.gap else now
        self.next_slot = leaves + self.gap
        self.waiting.append(leaves)
        return leaves - now
