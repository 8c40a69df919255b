"""Exact fractions, and no sweep of its own: every call refills every bucket, and keeps those that are not full."""

import threading
import time
from fractions import Fraction

Limit = tuple[int, float]


class LayeredLimiter:
    def __init__(self, per_endpoint: dict[str, Limit], per_ip: Limit, overall: Limit) -> None:
        self.per_endpoint, self.per_ip, self.overall = per_endpoint, per_ip, overall
        self.owed: dict[tuple[object, Limit], Fraction] = {}
        self.then = time.monotonic_ns()
        self.turn = threading.Semaphore()

    def try_acquire(self, user: str, ip: str, endpoint: str) -> bool:
        keys: list[tuple[object, Limit]] = [(None, self.overall), (ip, self.per_ip)]
        if endpoint in self.per_endpoint:
            keys.append(((user, endpoint), self.per_endpoint[endpoint]))
        with self.turn:
            now = time.monotonic_ns()
            elapsed, self.then = Fraction(now - self.then, 10**9), now
            left = ((key, owed - elapsed * Fraction(key[1][1])) for key, owed in self.owed.items())
            self.owed = {key: owed for key, owed in left if owed > 0}
            after = {key: self.owed.get(key, Fraction()) + 1 for key in keys}
            if any(owed > capacity for (_, (capacity, _rate)), owed in after.items()):
                return False
            self.owed |= after
            return True
