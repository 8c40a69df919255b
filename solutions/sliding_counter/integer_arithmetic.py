"""Multiplies the rule through by the window, so that no division is needed. Starts at its first call."""

from time import monotonic_ns


class SlidingWindowCounter:
    __slots__ = ("_before", "_limit", "_now", "_span", "_start")

    def __init__(self, limit: int, window: float) -> None:
        self._limit, self._span = limit, round(window * 10**9)
        self._start: int | None = None
        self._before = self._now = 0

    def try_acquire(self) -> bool:
        instant = monotonic_ns()
        start = instant - instant % self._span
        if start != self._start:
            self._before = self._now if self._start == start - self._span else 0
            self._start, self._now = start, 0
        left = start + self._span - instant
        allowed = self._before * left < (self._limit - self._now) * self._span
        self._now += allowed
        return allowed
