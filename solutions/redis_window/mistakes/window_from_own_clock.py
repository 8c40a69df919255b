"""Your windows follow each server's own clock, and those clocks disagree. Leave the time out of the key: a window
opens at the user's first request, and ends when Redis expires the key.
"""

import time

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key = f"window:{user}:{int(time.time() // self.window)}"
        pipe = self.client.pipeline()
        pipe.incr(key)
        pipe.expire(key, self.window, nx=True)
        count, _ = pipe.execute()
        return count <= self.limit
