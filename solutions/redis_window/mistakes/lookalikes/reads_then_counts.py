"""Holds a lock that only its own process can see."""

import threading

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window
        self.lock = threading.Lock()

    def try_acquire(self, user: str) -> bool:
        with self.lock:
            key = f"window:{user}"
            if int(self.client.get(key) or 0) >= self.limit:
                return False
            self.client.pipeline().incr(key).expire(key, self.window, nx=True).execute()
            return True
