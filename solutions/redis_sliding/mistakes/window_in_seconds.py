"""Your log forgets an entry almost at once, as when a window in seconds is subtracted from a time in microseconds or
milliseconds. Keep both in one unit: with microseconds, prune up to `now - window * 1000000`.
"""

import uuid

import redis

ADMIT = """
local limit, window = tonumber(ARGV[1]), tonumber(ARGV[2])
local clock = redis.call('TIME')
local now = tonumber(clock[1]) * 1000000 + tonumber(clock[2])

redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window)
if redis.call('ZCARD', KEYS[1]) >= limit then
  return 0
end
redis.call('ZADD', KEYS[1], now, ARGV[3])
redis.call('EXPIRE', KEYS[1], window)
return 1
"""


class RedisSlidingLog:
    def __init__(
        self,
        client: redis.Redis,
        limit: int,
        window: int,
    ) -> None:
        self.limit = limit
        self.window = window
        self.admit = client.register_script(ADMIT)

    def try_acquire(self, user: str) -> bool:
        args = [self.limit, self.window, uuid.uuid4().hex]
        return bool(self.admit(keys=[f"log:{user}"], args=args))
