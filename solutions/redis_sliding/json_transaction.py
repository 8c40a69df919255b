"""The whole log is one JSON string, and redis-py's `transaction` helper does the retrying."""

import json

import redis
from redis.client import Pipeline


class RedisSlidingLog:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client, self.limit, self.window = client, limit, window

    def try_acquire(self, user: str) -> bool:
        def attempt(pipe: Pipeline) -> bool:
            saved = json.loads(pipe.get(user) or "[]")
            seconds, micros = self.client.time()
            now = seconds * 10**6 + micros
            ends = [end for end in saved if end > now]
            allowed = len(ends) < self.limit
            if allowed:
                ends.append(now + self.window * 10**6)
            pipe.multi()
            pipe.set(user, json.dumps(ends), ex=10 * self.window + 60)
            return allowed

        return self.client.transaction(attempt, user, value_from_callable=True)
