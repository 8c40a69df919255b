"""Lets go of the lock between looking and charging."""

from threading import RLock
from time import monotonic

Limit = tuple[int, float]


class Layer:
    def __init__(self, limit: Limit) -> None:
        self.size, self.rate = limit
        self.spent: dict[str, tuple[float, float]] = {}

    def owed(self, name: str, now: float) -> float:
        amount, then = self.spent.get(name, (0, now))
        return max(0, amount - (now - then) * self.rate)

    def has_room(self, name: str, now: float) -> bool:
        return self.owed(name, now) + 1 <= self.size

    def charge(self, name: str, now: float) -> None:
        self.spent[name] = self.owed(name, now) + 1, now

    def tidy(self, now: float) -> None:
        for name in [name for name in self.spent if self.owed(name, now) == 0]:
            del self.spent[name]


class LayeredLimiter:
    def __init__(self, per_endpoint: dict[str, Limit], per_ip: Limit, overall: Limit) -> None:
        self.endpoints = {endpoint: Layer(limit) for endpoint, limit in per_endpoint.items()}
        self.addresses, self.site = Layer(per_ip), Layer(overall)
        self.countdown = 1000
        self.guard = RLock()

    def try_acquire(self, user: str, ip: str, endpoint: str) -> bool:
        by_user = [(self.endpoints[endpoint], user)] if endpoint in self.endpoints else []
        by_ip, by_all = [(self.addresses, ip)], [(self.site, "")]
        layers = by_user + by_ip + by_all
        with self.guard:
            now = monotonic()
            self.countdown -= 1
            if self.countdown == 0:
                self.countdown = 1000
                for layer in (*self.endpoints.values(), self.addresses):
                    layer.tidy(now)
            allowed = all(layer.has_room(name, now) for layer, name in layers)
        with self.guard:
            if allowed:
                for layer, name in layers:
                    layer.charge(name, now)
            return allowed
