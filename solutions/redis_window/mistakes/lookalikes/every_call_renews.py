"""The same in Lua."""

import redis

SCRIPT = """
local n = redis.call('INCR', KEYS[1])
redis.call('PEXPIRE', KEYS[1], ARGV[1] * 1000)
return n <= tonumber(ARGV[2])
"""


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        return self.client.eval(SCRIPT, 1, f"rate:{user}", self.window, self.limit) == 1
