"""Works out the expiry in Python, with `int`."""

import redis

TAKE = """
local capacity, rate = tonumber(ARGV[1]), tonumber(ARGV[2])
local cost = tonumber(ARGV[3])
local clock = redis.call('TIME')
local now = tonumber(clock[1]) + tonumber(clock[2]) / 1000000

local tokens = capacity
local saved = redis.call('HMGET', KEYS[1], 'tokens', 'at')
if saved[1] then
  local earned = (now - tonumber(saved[2])) * rate
  tokens = math.min(capacity, tonumber(saved[1]) + earned)
end
if tokens < cost then
  return 0
end
redis.call('HSET', KEYS[1], 'tokens', tokens - cost, 'at', now)
redis.call('PEXPIRE', KEYS[1], ARGV[4] * 1000)
return 1
"""


class RedisTokenBucket:
    def __init__(
        self,
        client: redis.Redis,
        capacity: int,
        refill_rate: float,
    ) -> None:
        self.capacity = capacity
        self.refill_rate = refill_rate
        self.take = client.register_script(TAKE)

    def try_acquire(self, user: str, cost: int = 1) -> bool:
        args = [self.capacity, self.refill_rate, cost, int(self.capacity / self.refill_rate)]
        return bool(self.take(keys=[f"bucket:{user}"], args=args))
