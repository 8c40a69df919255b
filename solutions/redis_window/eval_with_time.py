"""Plain EVAL. The window's start comes from TIME, and the expiry is only for tidying up, as late as is allowed."""

import redis

SCRIPT = """
local time = redis.call('TIME')
local now, window = time[1] * 1000000 + time[2], tonumber(ARGV[1])
local start = tonumber(redis.call('HGET', KEYS[1], 'start'))
if not start or now - start > window * 1000000 then
  redis.call('HSET', KEYS[1], 'start', now, 'used', 0)
end
redis.call('EXPIRE', KEYS[1], 10 * window + 60)
return redis.call('HINCRBY', KEYS[1], 'used', 1) <= tonumber(ARGV[2]) and 1 or 0
"""


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        return self.client.eval(SCRIPT, 1, f"rate:{user}", self.window, self.limit) == 1
