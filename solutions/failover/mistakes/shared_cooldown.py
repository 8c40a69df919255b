"""A failure in one object starts a cooldown in the others. Keep the time on `self`, not on the class or in a
global.
"""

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
        ResilientLimiter.retry_at = -math.inf

    def try_acquire(self, user: str) -> bool:
        if time.monotonic() >= ResilientLimiter.retry_at:
            try:
                return self.primary.try_acquire(user)
            except (redis.ConnectionError, redis.TimeoutError):
                ResilientLimiter.retry_at = time.monotonic() + self.cooldown
        return self.fallback.try_acquire(user)
