"""One server's requests count separately, but two servers at the same instant overwrite each other's entry. A
counter in your object is not unique across servers: use `uuid.uuid4()` for each call.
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
redis.call('ZADD', KEYS[1], now, clock[1] .. ':' .. clock[2] .. ':' .. ARGV[3])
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
        self.calls = 0
        self.admit = client.register_script(ADMIT)

    def try_acquire(self, user: str) -> bool:
        self.calls += 1
        args = [self.limit, self.window, self.calls]
        return bool(self.admit(keys=[f"log:{user}"], args=args))
