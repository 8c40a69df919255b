"""After a failure, your very next call asks the primary again, so every request waits on a dead Redis. Store when
the cooldown ends, on `self`, and compare it with the same clock.
"""

from typing import Protocol

import redis


class Limiter(Protocol):
    def try_acquire(self, user: str) -> bool: ...


class ResilientLimiter:
    def __init__(self, primary: Limiter, fallback: Limiter, cooldown: float) -> None:
        self.primary = primary
        self.fallback = fallback
        self.cooldown = cooldown

    def try_acquire(self, user: str) -> bool:
        try:
            return self.primary.try_acquire(user)
        except (redis.ConnectionError, redis.TimeoutError):
            return self.fallback.try_acquire(user)
