"""Integer nanoseconds, and a heap of the times at which buckets fill. Each call forgets those that are due."""

import heapq
import threading
import time

Limit = tuple[int, float]
Key = tuple[str, ...]
TOKEN = 10**9


class LayeredLimiter:
    def __init__(self, per_endpoint: dict[str, Limit], per_ip: Limit, overall: Limit) -> None:
        self._per_endpoint, self._per_ip, self._overall = dict(per_endpoint), per_ip, overall
        # What each bucket is short of, in billionths of a token, and as of when. Full buckets need no entry.
        self._short: dict[Key, tuple[int, int]] = {}
        self._due: list[tuple[float, Key, tuple[int, int]]] = []
        self._lock = threading.RLock()

    def try_acquire(self, user: str, ip: str, endpoint: str) -> bool:
        layers = [((), self._overall), ((ip,), self._per_ip)]
        if limit := self._per_endpoint.get(endpoint):
            layers.append(((user, endpoint), limit))
        with self._lock:
            now = time.monotonic_ns()
            while self._due and self._due[0][0] < now:
                _, key, entry = heapq.heappop(self._due)
                if self._short.get(key) == entry:
                    del self._short[key]
            charges = []
            for key, (capacity, rate) in layers:
                short, since = self._short.get(key, (0, now))
                short = max(0, short - int((now - since) * rate)) + TOKEN
                if short > capacity * TOKEN:
                    return False
                charges.append((key, short, rate))
            for key, short, rate in charges:
                self._short[key] = short, now
                if rate:
                    heapq.heappush(self._due, (now + short / rate, key, (short, now)))
            return True
