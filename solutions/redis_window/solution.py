"""INCR gives each call a number of its own, so exactly `limit` calls get
one that passes. The transaction makes the key and its expiry in one step,
which leaves no gap for a crash. NX lets only the first request start the
countdown, and the only clock involved is Redis's.
"""

import redis


class RedisFixedWindow:
    def __init__(
        self,
        client: redis.Redis,
        limit: int,
        window: int,
    ) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key = f"window:{user}"
        pipe = self.client.pipeline()
        pipe.incr(key)
        pipe.expire(key, self.window, nx=True)
        count, _ = pipe.execute()
        return count <= self.limit
