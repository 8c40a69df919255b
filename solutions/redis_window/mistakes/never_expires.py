"""Your count never gets an expiry, so a window never ends. Send `EXPIRE` after the `INCR`, in the same transaction:
on a key that is not there yet, it does nothing.
"""

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key = f"window:{user}"
        return self.client.incr(key) <= self.limit
