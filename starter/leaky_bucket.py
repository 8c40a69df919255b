"""A limiter that turns bursts into an even stream."""

import time
from collections import deque


class LeakyBucket:
    def __init__(self, capacity: int, leak_rate: float) -> None:
        # Keep the settings. leak_rate is in requests a second.
        # Nobody is waiting yet, and the first request may leave at once.
        raise NotImplementedError

    def reserve(self) -> float | None:
        """Book a slot: the seconds until it, or None if full."""
        # 1. Count who is still waiting. Refuse if there is no room.
        # 2. Book the earliest slot that keeps the gap and is not past.
        # 3. Return the wait. Do not sleep: that is the caller's job.
        raise NotImplementedError
