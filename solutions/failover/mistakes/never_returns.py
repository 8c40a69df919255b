"""Once the primary has failed, you do not go back to it when the cooldown is over. Ask it again after `cooldown`
seconds, measured on one clock.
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
        self.broken = False

    def try_acquire(self, user: str) -> bool:
        if not self.broken:
            try:
                return self.primary.try_acquire(user)
            except (redis.ConnectionError, redis.TimeoutError):
                self.broken = True
        return self.fallback.try_acquire(user)
