"""Passes `client.time()` to the script, and names entries by server and call number.

The time never goes back past the newest entry. A key lasts for two windows, so a call that stalls until it has
gone no longer counts by then.
"""

import itertools
import uuid

import redis

ADMIT = """
local limit, window = tonumber(ARGV[1]), tonumber(ARGV[2])
local now = tonumber(ARGV[4])
local newest = redis.call('ZRANGE', KEYS[1], -1, -1, 'WITHSCORES')[2]
if newest then
  now = math.max(now, tonumber(newest))
end

redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window * 1000000)
if redis.call('ZCARD', KEYS[1]) >= limit then
  return 0
end
redis.call('ZADD', KEYS[1], now, ARGV[3])
redis.call('EXPIRE', KEYS[1], 2 * window)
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
        server = uuid.uuid4()
        self.ids = (f"{server}:{number}" for number in itertools.count())
        self.admit = client.register_script(ADMIT)

    def try_acquire(self, user: str) -> bool:
        seconds, micros = self.client.time()
        args = [self.limit, self.window, next(self.ids), seconds * 10**6 + micros]
        return bool(self.admit(keys=[f"log:{user}"], args=args))
