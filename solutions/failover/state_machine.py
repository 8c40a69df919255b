"""A circuit breaker with three named states, a lock and a `datetime`."""

import threading
from datetime import datetime, timedelta
from typing import Protocol

import redis


class Limiter(Protocol):
    def try_acquire(self, user: str) -> bool: ...


class ResilientLimiter:
    def __init__(self, primary: Limiter, fallback: Limiter, cooldown: float) -> None:
        self.primary = primary
        self.fallback = fallback
        self.cooldown = cooldown
        self.state, self.opened = "closed", datetime.min
        self.lock = threading.Lock()

    def try_acquire(self, user: str) -> bool:
        with self.lock:
            if self.state == "open" and datetime.now() - self.opened >= timedelta(seconds=self.cooldown):
                self.state = "half-open"
            if self.state != "open":
                try:
                    allowed = self.primary.try_acquire(user=user)
                except redis.RedisError as error:
                    if not isinstance(error, redis.ConnectionError | redis.TimeoutError):
                        raise
                    print("Redis is out of reach:", error)
                    self.state, self.opened = "open", datetime.now()
                else:
                    self.state = "closed"
                    return bool(allowed)
            return bool(self.fallback.try_acquire(user=user))
