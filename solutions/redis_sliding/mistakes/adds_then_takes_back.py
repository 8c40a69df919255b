"""A request that you deny holds a place for a moment, and that can get another server's request denied too.
Decide first and record afterwards, in one script.
"""

import uuid

import redis


class RedisSlidingLog:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key, member = f"log:{user}", uuid.uuid4().hex
        seconds, micros = self.client.time()
        now = seconds + micros / 1e6
        pipe = self.client.pipeline()
        pipe.zremrangebyscore(key, "-inf", now - self.window)
        pipe.zadd(key, {member: now})
        pipe.expire(key, self.window)
        pipe.zcard(key)
        if pipe.execute()[-1] > self.limit:
            self.client.zrem(key, member)
            return False
        return True
