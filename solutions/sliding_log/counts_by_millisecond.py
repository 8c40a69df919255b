"""Requests in the same millisecond share one entry, which holds their number."""

import time


class SlidingWindowLog:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window_ms = round(window * 1000)
        self.counts: dict[int, int] = {}

    def try_acquire(self) -> bool:
        now = time.time_ns() // 1_000_000
        self.counts = {at: count for at, count in self.counts.items() if now - at < self.window_ms}
        allowed = sum(self.counts.values()) < self.limit
        if allowed:
            self.counts[now] = self.counts.get(now, 0) + 1
        return allowed
