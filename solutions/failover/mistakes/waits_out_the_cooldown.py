"""During a cooldown your call sleeps until it is over. Ask the fallback at once, and leave the primary for a later
call.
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
        self.retry_at = -math.inf

    def try_acquire(self, user: str) -> bool:
        time.sleep(max(self.retry_at - time.monotonic(), 0))
        try:
            return self.primary.try_acquire(user)
        except (redis.ConnectionError, redis.TimeoutError):
            self.retry_at = time.monotonic() + self.cooldown
        return self.fallback.try_acquire(user)
