"""You compare the pipeline itself with a number. `pipe.incr(...)` only queues a command, and returns no count. Take
the count out of the list that `pipe.execute()` returns.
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
        count = pipe.incr(key)
        pipe.expire(key, self.window, nx=True)
        pipe.execute()
        return count <= self.limit
