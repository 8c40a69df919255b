"""A lock that only this server knows of."""

import threading
import uuid

import redis

LOCK = threading.Lock()


class RedisSlidingLog:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        with LOCK:
            key, member = f"log:{user}", uuid.uuid4().hex
            seconds, micros = self.client.time()
            now = seconds + micros / 1e6
            self.client.zremrangebyscore(key, "-inf", now - self.window)
            if self.client.zcard(key) >= self.limit:
                return False
            self.client.pipeline().zadd(key, {member: now}).expire(key, self.window).execute()
            return True
