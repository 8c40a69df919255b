"""Mends a missing expiry, but only if the user comes back."""

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        hits = self.client.incr(user)
        if self.client.ttl(user) < 0:
            self.client.pexpire(user, self.window * 1000)
        return hits <= self.limit
