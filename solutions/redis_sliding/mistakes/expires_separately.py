"""A server that dies after your entry is added, but before the expiry is set, leaves a key for ever. Set the
expiry in the same script or transaction as the entry.
"""

import uuid

import redis

ADMIT = """
local limit, window = tonumber(ARGV[1]), tonumber(ARGV[2])
local clock = redis.call('TIME')
local now = tonumber(clock[1]) * 1000000 + tonumber(clock[2])

redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
if redis.call('ZCARD', KEYS[1]) >= limit then
  return 0
end
redis.call('ZADD', KEYS[1], now, ARGV[3])
return 1
"""


class RedisSlidingLog:
    def __init__(
        self,
        client: redis.Redis,
        limit: int,
        window: int,
    ) -> None:
        self.client = client
        self.limit = limit
        self.window = window
        self.admit = client.register_script(ADMIT)

    def try_acquire(self, user: str) -> bool:
        args = [self.limit, self.window, uuid.uuid4().hex]
        key = f"log:{user}"
        allowed = bool(self.admit(keys=[key], args=args))
        self.client.expire(key, self.window)
        return allowed
