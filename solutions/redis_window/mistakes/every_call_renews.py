"""Every call, even a denied one, starts the window's countdown again, so a user who keeps trying never gets a new
window. Set the expiry only on a key that has none: `nx=True`.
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
        pipe.expire(key, self.window)
        count, _ = pipe.execute()
        return count <= self.limit
