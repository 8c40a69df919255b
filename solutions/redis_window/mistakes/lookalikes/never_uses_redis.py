"""The counts are in the module."""

import time

import redis

OPENED: dict[str, float] = {}
CALLS: dict[str, int] = {}


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        if user not in OPENED or time.time() - OPENED[user] >= self.window:
            OPENED[user], CALLS[user] = time.time(), 0
        CALLS[user] += 1
        return CALLS[user] <= self.limit
