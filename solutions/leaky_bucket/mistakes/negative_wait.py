"""After a pause, your bucket books a slot in the past and returns a negative wait. A request leaves at the next
free slot or now, whichever is later.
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
        return leaves - now
