"""Reads the wall clock in a way that is inexact between whole seconds, and logs the admitted calls."""

import math
import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.logs: dict[str, list[int]] = {}

    def try_acquire(self, user: str) -> bool:
        number = math.floor(time.time_ns() / 1e9 / self.window)
        log = self.logs.setdefault(user, [])
        if log and log[-1] != number:
            log.clear()
        if len(log) == self.limit:
            return False
        log.append(number)
        return True
