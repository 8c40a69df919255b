"""Keeps the window's end in JSON, by the clock of `client.time()`."""

import json

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        key = f"window:{user}"

        def attempt(pipe: redis.client.Pipeline) -> bool:
            ends, used = json.loads(pipe.get(key) or "[0, 0]")
            seconds, microseconds = pipe.time()
            now = seconds + microseconds / 1e6
            if now >= ends:
                ends, used = now + self.window, 0
            if used >= self.limit:
                return False
            pipe.multi()
            pipe.set(key, json.dumps([ends, used + 1]), ex=2 * self.window)
            return True

        return self.client.transaction(attempt, key, value_from_callable=True)
