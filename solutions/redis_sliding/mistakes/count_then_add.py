"""Another server can get in between your count and your entry, so both take the last place. A Python lock holds
back only its own server. Count and record in one script, or use WATCH and retry.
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
        self.client.zremrangebyscore(key, "-inf", now - self.window)
        if self.client.zcard(key) >= self.limit:
            return False
        self.client.pipeline().zadd(key, {member: now}).expire(key, self.window).execute()
        return True
