"""Keeps the latest departures as datetimes, under a lock."""

import threading
from collections import deque
from datetime import UTC, datetime, timedelta


class LeakyBucket:
    def __init__(self, capacity: int, leak_rate: float) -> None:
        if capacity < 1 or leak_rate <= 0:
            raise ValueError("the capacity must be at least 1, and the rate above 0")
        self._latest: deque[datetime] = deque(maxlen=capacity)
        self._gap = timedelta(seconds=1 / leak_rate)
        self._lock = threading.Lock()

    def reserve(self) -> float | None:
        with self._lock:
            now = datetime.now(UTC)
            if len(self._latest) == self._latest.maxlen and self._latest[0] > now:
                return None
            self._latest.append(max(now, self._latest[-1] + self._gap) if self._latest else now)
            return (self._latest[-1] - now).total_seconds()
