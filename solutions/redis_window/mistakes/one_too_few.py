"""Your limiter allows one call fewer than `limit`. The number that `INCR` returns already includes this call, so a
count equal to `limit` still passes.
"""

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key = f"window:{user}"
        pipe = self.client.pipeline()
        pipe.incr(key)
        pipe.expire(key, self.window, nx=True)
        count, _ = pipe.execute()
        return count < self.limit
