"""Reads no clock: a timer ends the cooldown."""

import threading
from typing import Protocol

import redis


class Limiter(Protocol):
    def try_acquire(self, user: str) -> bool: ...


class ResilientLimiter:
    def __init__(self, primary: Limiter, fallback: Limiter, cooldown: float) -> None:
        self.primary = primary
        self.fallback = fallback
        self.cooldown = cooldown
        self.healthy = threading.Event()
        self.healthy.set()

    def try_acquire(self, user: str) -> bool:
        if self.healthy.is_set():
            try:
                return self.primary.try_acquire(user)
            except (redis.ConnectionError, redis.TimeoutError):
                self.healthy.clear()
                timer = threading.Timer(self.cooldown, self.healthy.set)
                timer.daemon = True
                timer.start()
        return self.fallback.try_acquire(user)
