"""One slot for each permit. A request passes when the slot used longest ago is free again."""

from time import monotonic_ns


class SlidingWindowLog:
    __slots__ = ("_free_at", "_next", "_span")

    def __init__(self, limit: int, window: float) -> None:
        self._span = round(window * 10**9)
        self._free_at = [monotonic_ns()] * limit
        self._next = 0

    def try_acquire(self) -> bool:
        now = monotonic_ns()
        if now < self._free_at[self._next]:
            return False
        self._free_at[self._next] = now + self._span
        self._next = (self._next + 1) % len(self._free_at)
        return True
