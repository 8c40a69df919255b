"""Remembers when the primary failed, by the wall clock."""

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
        self.failed_at: float | None = None

    def try_acquire(self, user: str) -> bool:
        if self.failed_at is not None and time.time() - self.failed_at < self.cooldown:
            return self.fallback.try_acquire(user)
        try:
            allowed = self.primary.try_acquire(user)
        except (redis.ConnectionError, redis.TimeoutError):
            self.failed_at = time.time()
            return self.fallback.try_acquire(user)
        self.failed_at = None
        return allowed
