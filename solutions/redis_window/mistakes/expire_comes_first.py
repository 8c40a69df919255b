"""The request that opens a window leaves the key with no expiry, and the countdown starts only at the second.
`EXPIRE` does nothing to a missing key, so send it after the `INCR`.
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
        pipe.expire(key, self.window, nx=True)
        pipe.incr(key)
        _, count = pipe.execute()
        return count <= self.limit
