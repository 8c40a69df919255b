"""Makes the key with its expiry if it is missing, and counts, in one transaction."""

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        with self.client.pipeline() as pipe:
            replies = pipe.set(f"{user}/hits", 0, ex=self.window, nx=True).incr(f"{user}/hits").execute()
        return not replies[-1] > self.limit
