"""The reference models: what each limiter should answer.

They use floats, which are exact on the traffic's 1/8 s grid with rates that are powers of two.
`notes` describes the state just before a call, for the extra columns of a timeline.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from grader.demo import now


class Quota:
    def __init__(self, maximum: int) -> None:
        self.left = maximum

    def notes(self) -> dict[str, object]:
        return {"permits left": self.left}

    def try_acquire(self) -> bool:
        allowed = self.left > 0
        self.left -= allowed
        return allowed


class FixedWindow:
    def __init__(self, limit: int, window: float) -> None:
        self.limit, self.window = limit, window
        self.admitted: dict[tuple[object, int], int] = defaultdict(int)

    def notes(self, user: object) -> dict[str, object]:
        number = int(now() // self.window)
        return {"window": number, "used": self.admitted[user, number]}

    def try_acquire(self, user: object) -> bool:
        key = user, int(now() // self.window)
        allowed = self.admitted[key] < self.limit
        self.admitted[key] += allowed
        return allowed


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        self.capacity, self.rate = capacity, refill_rate
        self.left, self.since = capacity, now()

    @property
    def tokens(self) -> float:
        return min(self.capacity, self.left + (now() - self.since) * self.rate)

    def notes(self, cost: int = 1) -> dict[str, object]:
        return {"tokens": self.tokens}

    def try_acquire(self, cost: int = 1) -> bool:
        tokens = self.tokens
        if tokens >= cost:
            self.left, self.since = tokens - cost, now()
        return tokens >= cost


class LeakyBucket:
    def __init__(self, capacity: int, leak_rate: float) -> None:
        self.capacity, self.gap = capacity, 1 / leak_rate
        self.departures: list[float] = []

    @property
    def waiting(self) -> int:
        instant = now()
        return sum(departure > instant for departure in self.departures[-self.capacity :])

    def notes(self) -> dict[str, object]:
        return {"waiting": self.waiting}

    def reserve(self) -> float | None:
        leaves = max(now(), self.departures[-1] + self.gap) if self.departures else now()
        if leaves > now() and self.waiting >= self.capacity:
            return None
        self.departures.append(leaves)
        return leaves - now()


class SlidingLog:
    def __init__(self, limit: int, window: float) -> None:
        self.limit, self.window = limit, window
        self.admitted: list[float] = []

    @property
    def young(self) -> int:
        instant = now()
        return sum(instant - at < self.window for at in self.admitted[-self.limit :])

    def notes(self) -> dict[str, object]:
        return {"in window": self.young}

    def try_acquire(self) -> bool:
        allowed = self.young < self.limit
        if allowed:
            self.admitted.append(now())
        return allowed


class SlidingCounter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit, self.window = limit, window
        self.admitted: dict[int, int] = defaultdict(int)

    def notes(self) -> dict[str, float]:
        number, gone = divmod(now(), self.window)
        previous, current = self.admitted[int(number) - 1], self.admitted[int(number)]
        estimate = previous * (self.window - gone) / self.window + current
        return {"previous": previous, "current": current, "estimate": estimate}

    def try_acquire(self) -> bool:
        allowed = self.notes()["estimate"] < self.limit
        self.admitted[int(now() // self.window)] += allowed
        return allowed


class Decision(NamedTuple):
    allowed: bool
    remaining: int
    retry_after: float


class Gcra(TokenBucket):
    def check(self, cost: int = 1) -> Decision:
        if self.try_acquire(cost):
            return Decision(True, math.floor(self.tokens), 0.0)
        wait = math.inf if cost > self.capacity else (cost - self.tokens) / self.rate
        return Decision(False, math.floor(self.tokens), wait)


class PerUser:
    """One model for each user, made at their first request."""

    def __init__(self, model: type, *settings: float) -> None:
        self.models = defaultdict(lambda: model(*settings))

    def notes(self, user: object, *args: object) -> dict[str, object]:
        return self.models[user].notes(*args)

    def try_acquire(self, user: object, *args: object) -> bool:
        return self.models[user].try_acquire(*args)
