"""A capped list with no expiry."""

from dataclasses import dataclass

import redis

SCRIPT = """
local t = redis.call('TIME')
local ms = t[1] * 1000 + math.floor(t[2] / 1000)
local oldest = redis.call('LINDEX', KEYS[1], ARGV[1] - 1)
if oldest and ms - oldest < ARGV[2] * 1000 then return false end
redis.call('LPUSH', KEYS[1], ms)
redis.call('LTRIM', KEYS[1], 0, ARGV[1] - 1)
return true
"""


@dataclass(slots=True)
class RedisSlidingLog:
    client: redis.Redis
    limit: int
    window: int

    def try_acquire(self, user: str) -> bool:
        return self.client.eval(SCRIPT, 1, f"last:{user}", self.limit, self.window) == 1
