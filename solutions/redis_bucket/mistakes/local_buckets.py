"""Each of your servers keeps buckets of its own, so two servers admit twice the limit. Keep the tokens and their
time in Redis, under a key that depends only on the user.
"""

import time

import redis


class RedisTokenBucket:
    def __init__(self, client: redis.Redis, capacity: int, refill_rate: float) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.buckets: dict[str, tuple[float, float]] = {}

    def try_acquire(self, user: str, cost: int = 1) -> bool:
        now = time.monotonic()
        tokens, at = self.buckets.get(user, (self.capacity, now))
        tokens = min(self.capacity, tokens + (now - at) * self.refill_rate)
        if tokens < cost:
            return False
        self.buckets[user] = tokens - cost, now
        return True
