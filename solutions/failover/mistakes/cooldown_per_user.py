"""Each user has a cooldown of their own, so each one has to find out that Redis is down. Keep one for all users."""

import math
import time
from typing import Protocol

import redis


class Limiter(Protocol):
    def try_acquire(self, user: str) -> bool: ...


class ResilientLimiter:
    def __init__(self, primary: Limiter, fallback: Limiter, cooldown: float) -> None:
        self.primary = primary
        self.fallback = fallback
        self.cooldown = cooldown
        self.retry_at: dict[str, float] = {}

    def try_acquire(self, user: str) -> bool:
        if time.monotonic() >= self.retry_at.get(user, -math.inf):
            try:
                return self.primary.try_acquire(user)
            except (redis.ConnectionError, redis.TimeoutError):
                self.retry_at[user] = time.monotonic() + self.cooldown
        return self.fallback.try_acquire(user)
