"""Your key is made in one step and gets its expiry in another. A server that dies in between leaves it there for
ever. Send both commands in one transaction, between `MULTI` and `EXEC`.
"""

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key = f"window:{user}"
        count = self.client.incr(key)
        if count == 1:
            self.client.expire(key, self.window)
        return count <= self.limit
