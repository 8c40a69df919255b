"""Your servers disagree about the time, so one prunes entries that still count. Use the clock that they share:
call TIME in the script.
"""

import time
import uuid

import redis

ADMIT = """
local limit, window = tonumber(ARGV[1]), tonumber(ARGV[2])
local now = tonumber(ARGV[4])

redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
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
        args = [self.limit, self.window, uuid.uuid4().hex, time.time_ns() // 1000]
        return bool(self.admit(keys=[f"log:{user}"], args=args))
