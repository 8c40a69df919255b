"""Counts billionths of a token in an integer, on the nanosecond clock."""

from time import monotonic_ns

BILLION = 10**9


class TokenBucket:
    __slots__ = ("_level", "_rate", "_seen", "_top")

    def __init__(self, size: int, per_second: float) -> None:
        if size < 1 or per_second < 0:
            raise ValueError("the size must be at least 1, and the rate at least 0")
        self._top = self._level = size * BILLION
        self._rate = per_second
        self._seen = monotonic_ns()

    def try_acquire(self, n: int = 1) -> bool:
        now = monotonic_ns()
        level = min(self._top, self._level + int((now - self._seen) * self._rate)) - n * BILLION
        if level >= 0:
            self._level, self._seen = level, now
        return level >= 0
