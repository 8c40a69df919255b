"""Two requests some microseconds apart can leave only one entry. A member made from a rounded time and the log's
size can repeat, and Lua's `..` rounds to 14 digits. Use a random id for each call.
"""

import redis

ADMIT = """
local limit, window = tonumber(ARGV[1]), tonumber(ARGV[2])
local clock = redis.call('TIME')
local now = tonumber(clock[1]) * 1000000 + tonumber(clock[2])

redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
if redis.call('ZCARD', KEYS[1]) >= limit then
  return 0
end
redis.call('ZADD', KEYS[1], now, now .. ':' .. redis.call('ZCARD', KEYS[1]))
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
        args = [self.limit, self.window]
        return bool(self.admit(keys=[f"log:{user}"], args=args))
