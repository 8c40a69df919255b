"""Once Redis has forgotten your script, your calls raise. Use `register_script`, which sends the text again, or
catch `NoScriptError` and do that yourself.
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
        self.client = client
        self.limit = limit
        self.window = window
        self.sha = client.script_load(ADMIT)

    def try_acquire(self, user: str) -> bool:
        args = [self.limit, self.window, uuid.uuid4().hex]
        return bool(self.client.evalsha(self.sha, 1, f"log:{user}", *args))
