"""Keeps the deadline in nanoseconds, and calls itself again once the cooldown is set."""

import time
from contextlib import suppress
from typing import Protocol

import redis


class Limiter(Protocol):
    def try_acquire(self, user: str) -> bool: ...


class ResilientLimiter:
    def __init__(self, primary: Limiter, fallback: Limiter, cooldown: float) -> None:
        self.primary = primary
        self.fallback = fallback
        self.cooldown = cooldown
        self.deadline = time.monotonic_ns()

    def try_acquire(self, user: str) -> bool:
        if time.monotonic_ns() < self.deadline:
            return self.fallback.try_acquire(user)
        with suppress(redis.ConnectionError, redis.TimeoutError):
            return self.primary.try_acquire(user)
        self.deadline = time.monotonic_ns() + int(self.cooldown * 10**9)
        return self.try_acquire(user)
