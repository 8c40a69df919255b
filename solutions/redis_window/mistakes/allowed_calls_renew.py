"""Each allowed call pushes the end of the window back. Only the request that opens a window should set the expiry."""

import redis

SCRIPT = """
local used = tonumber(redis.call('GET', KEYS[1]) or 0)
if used >= tonumber(ARGV[2]) then return 0 end
redis.call('SET', KEYS[1], used + 1, 'EX', ARGV[1])
return 1
"""


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window

    def try_acquire(self, user: str) -> bool:
        return self.client.eval(SCRIPT, 1, f"rate:{user}", self.window, self.limit) == 1
