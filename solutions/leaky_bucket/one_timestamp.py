"""Keeps no queue: it is full exactly when the wait would be longer than `capacity` gaps."""

import time


class LeakyBucket:
    __slots__ = ("free_at", "gap", "longest")

    def __init__(self, size: int, per_second: float) -> None:
        self.gap, self.longest = 1 / per_second, size / per_second
        self.free_at = float("-inf")

    def reserve(self) -> float | None:
        now = time.time_ns() / 1e9
        wait = max(0, self.free_at - now)
        if wait > self.longest + 1e-9:
            return None
        self.free_at = now + wait + self.gap
        return wait
