"""Each request books the next free slot, or now if that slot is past.

The slot after it is one gap later, so requests leave in order and never
too close, and idle time is not saved up. `next_slot` is kept apart from
the queue because the gap still holds after the last request has left.
A refusal returns before anything is booked.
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
        return leaves - now
