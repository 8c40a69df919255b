"""You read the count in one step and raise it in another, so two servers can both take the last permit. A Python
lock cannot stop another server. Decide from the number that `INCR` returns.
"""

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key = f"window:{user}"
        if int(self.client.get(key) or 0) >= self.limit:
            return False
        self.client.pipeline().incr(key).expire(key, self.window, nx=True).execute()
        return True
