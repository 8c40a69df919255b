"""Counts down from the limit."""

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        self.client.set("left:" + user, self.limit, px=self.window * 1000, nx=True)
        left = self.client.decr("left:" + user)
        return left >= 0
