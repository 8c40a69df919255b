"""Plain EVAL, and one number for each user: when their bucket will be full. The key expires then."""

from dataclasses import dataclass

import redis

SCRIPT = """
local t = redis.call('TIME')
local now = t[1] * 1e6 + t[2]
local interval = 1e6 / ARGV[2]
local full_at = math.max(now, tonumber(redis.call('GET', KEYS[1]) or now)) + ARGV[3] * interval
if full_at - now > ARGV[1] * interval + 1 then return false end
redis.call('SET', KEYS[1], string.format('%.0f', full_at), 'PX', math.ceil((full_at - now) / 1000) + 1)
return true
"""


@dataclass(slots=True)
class RedisTokenBucket:
    client: redis.Redis
    capacity: int
    refill_rate: float

    def try_acquire(self, user: str, cost: int = 1) -> bool:
        return self.client.eval(SCRIPT, 1, f"full-at:{user}", self.capacity, self.refill_rate, cost) == 1
