"""No Lua, and a time in microseconds."""

import math
import secrets

import redis


class RedisSlidingLog:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client, self.limit, self.window = client, limit, window

    def try_acquire(self, user: str) -> bool:
        key = f"recent/{user}"
        with self.client.pipeline() as pipe:
            while True:
                try:
                    pipe.watch(key)
                    seconds, micros = pipe.time()
                    now = seconds * 10**6 + micros
                    if pipe.zcount(key, f"({now - self.window}", math.inf) >= self.limit:
                        return False
                    pipe.multi()
                    pipe.zremrangebyscore(key, 0, now - self.window)
                    pipe.zadd(key, {secrets.token_hex(12): now})
                    pipe.expire(key, self.window + 1)
                    pipe.execute()
                    return True
                except redis.WatchError:
                    continue
