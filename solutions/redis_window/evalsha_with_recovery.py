"""Counts down the permits left, in a script that it loads by hand."""

import redis

SCRIPT = """
redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2])
if tonumber(redis.call('GET', KEYS[1])) == 0 then return false end
redis.call('DECR', KEYS[1])
return true
"""


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window
        self.sha = client.script_load(SCRIPT)

    def try_acquire(self, user: str) -> bool:
        arguments = 1, user.encode(), self.limit, self.window * 1000
        try:
            return bool(self.client.evalsha(self.sha, *arguments))
        except redis.exceptions.NoScriptError:
            self.sha = self.client.script_load(SCRIPT)
            return bool(self.client.evalsha(self.sha, *arguments))
