"""Decides before the transaction has been sent."""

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
        if pipe.incr(key) > self.limit:
            return False
        pipe.expire(key, self.window, nx=True)
        pipe.execute()
        return True
