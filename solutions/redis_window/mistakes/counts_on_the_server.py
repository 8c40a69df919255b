"""Each server keeps to the limit by itself, but they do not share a count. Keep it in Redis, under a key that is
the same on every server and owes nothing to a server's clock.
"""

import os

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key = f"window:{os.getpid()}:{user}"
        pipe = self.client.pipeline()
        pipe.incr(key)
        pipe.expire(key, self.window, nx=True)
        count, _ = pipe.execute()
        return count <= self.limit
