"""A clock that ticks in whole milliseconds, with validation and a lock."""

import math
import threading
import time
from typing import NamedTuple


class Decision(NamedTuple):
    allowed: bool
    remaining: int
    retry_after: float


class Gcra:
    def __init__(self, capacity: int, rate: float) -> None:
        if capacity < 1 or rate <= 0:
            raise ValueError("capacity and rate must be positive")
        self._size, self._rate = capacity * 1000, rate
        self._owed, self._tick = 0.0, 0
        self._lock = threading.Lock()

    def check(self, cost: int = 1) -> Decision:
        with self._lock:
            tick = int(time.monotonic() * 1000)
            self._owed = max(self._owed - (tick - self._tick) * self._rate, 0)
            self._tick = tick
            short = self._owed + cost * 1000 - self._size
            if short <= 0:
                self._owed += cost * 1000
                wait = 0.0
            elif cost * 1000 > self._size:
                wait = math.inf
            else:
                wait = math.ceil(short / self._rate) / 1000
            return Decision(short <= 0, int((self._size - self._owed) // 1000), wait)
