"""If the window ends between two of your commands, the later one makes a new key that has no expiry. Count the
request and set the expiry in one transaction.
"""

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key = f"window:{user}"
        self.client.set(key, 0, ex=self.window, nx=True)
        return self.client.incr(key) <= self.limit
