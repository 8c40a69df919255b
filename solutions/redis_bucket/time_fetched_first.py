"""Passes `client.time()` to the script, which never lets the saved time go back.

A key lasts for two fills, so a call that stalls until it has gone is paid for by then.
"""

import redis

TAKE = """
local capacity, rate = tonumber(ARGV[1]), tonumber(ARGV[2])
local cost = tonumber(ARGV[3])
local now = tonumber(ARGV[4])

local tokens = capacity
local saved = redis.call('HMGET', KEYS[1], 'tokens', 'at')
if saved[1] then
  now = math.max(now, tonumber(saved[2]))
  local earned = (now - tonumber(saved[2])) * rate
  tokens = math.min(capacity, tonumber(saved[1]) + earned)
end
if tokens < cost then
  return 0
end
redis.call('HSET', KEYS[1], 'tokens', tokens - cost, 'at', now)
redis.call('EXPIRE', KEYS[1], 2 * math.ceil(capacity / rate))
return 1
"""


class RedisTokenBucket:
    def __init__(
        self,
        client: redis.Redis,
        capacity: int,
        refill_rate: float,
    ) -> None:
        self.client = client
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.take = client.register_script(TAKE)

    def try_acquire(self, user: str, cost: int = 1) -> bool:
        seconds, micros = self.client.time()
        args = [self.capacity, self.refill_rate, cost, seconds + micros / 1e6]
        return bool(self.take(keys=[f"bucket:{user}"], args=args))
