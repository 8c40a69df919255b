"""A lock that only this server knows of."""

import math
import threading

import redis

LOCK = threading.Lock()


class RedisTokenBucket:
    def __init__(self, client: redis.Redis, capacity: int, refill_rate: float) -> None:
        self.client = client
        self.capacity = capacity
        self.refill_rate = refill_rate

    def try_acquire(self, user: str, cost: int = 1) -> bool:
        with LOCK:
            key = f"bucket:{user}"
            left, at = self.client.hmget(key, "tokens", "at")
            seconds, micros = self.client.time()
            now = seconds + micros / 1e6
            tokens: float = self.capacity
            if left is not None:
                tokens = min(self.capacity, float(left) + (now - float(at)) * self.refill_rate)
            if tokens < cost:
                return False
            pipe = self.client.pipeline()
            pipe.hset(key, mapping={"tokens": tokens - cost, "at": now})
            pipe.expire(key, math.ceil(self.capacity / self.refill_rate))
            pipe.execute()
            return True
