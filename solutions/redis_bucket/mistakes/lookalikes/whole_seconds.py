"""WATCH, with the microseconds thrown away."""

import json
import math

import redis


class RedisTokenBucket:
    def __init__(self, client: redis.Redis, capacity: int, refill_rate: float) -> None:
        self.client, self.capacity, self.rate = client, capacity, refill_rate

    def try_acquire(self, user: str, cost: int = 1) -> bool:
        key = f"tb/{user}"
        with self.client.pipeline() as pipe:
            while True:
                try:
                    pipe.watch(key)
                    saved = pipe.get(key)
                    now, _ = pipe.time()
                    level, then = json.loads(saved) if saved else (self.capacity, now)
                    level = min(self.capacity, level + (now - then) * self.rate)
                    if level < cost:
                        return False
                    pipe.multi()
                    pipe.set(key, json.dumps([level - cost, now]), ex=math.ceil(self.capacity / self.rate))
                    pipe.execute()
                    return True
                except redis.WatchError:
                    continue
