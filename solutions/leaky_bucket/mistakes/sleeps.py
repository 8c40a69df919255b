"""Your `reserve` does the waiting itself, which holds up its caller. Book the slot and return the wait at once:
sleeping is the caller's job.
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
        wait = leaves - now
        time.sleep(wait)
        return wait
