"""Reads under WATCH, and starts again if the key changed or expired. A denial writes nothing."""

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key = f"window:{user}"
        with self.client.pipeline() as pipe:
            while True:
                try:
                    pipe.watch(key)
                    used = int(pipe.get(key) or 0)
                    if used >= self.limit:
                        return False
                    pipe.multi()
                    if used:
                        pipe.incr(key)
                    else:
                        pipe.setex(key, self.window, 1)
                    pipe.execute()
                    return True
                except redis.WatchError:
                    continue
