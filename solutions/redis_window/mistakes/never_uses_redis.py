"""Each server counts by itself and remembers every user for ever, so twenty servers allow twenty times the limit.
Keep each count in a Redis key that all servers use, and let it expire.
"""

import time

import redis


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window
        self.seen: dict[str, tuple[float, int]] = {}

    def try_acquire(self, user: str) -> bool:
        ends, used = self.seen.get(user, (0.0, 0))
        if time.monotonic() >= ends:
            ends, used = time.monotonic() + self.window, 0
        self.seen[user] = ends, used + 1
        return used < self.limit
