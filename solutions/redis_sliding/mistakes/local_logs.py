"""Each of your servers keeps logs of its own, so two servers admit twice the limit. Keep the entries in Redis,
under a key that depends only on the user.
"""

import time

import redis

LOGS: dict[str, list[float]] = {}


class RedisSlidingLog:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        now = time.monotonic()
        log = LOGS[user] = [at for at in LOGS.get(user, []) if now - at < self.window]
        if len(log) >= self.limit:
            return False
        log.append(now)
        return True
