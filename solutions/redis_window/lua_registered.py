"""A registered script, which redis-py loads again when Redis has forgotten it."""

import redis

SCRIPT = """
local count = redis.call('INCR', KEYS[1])
if count == 1 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return count
"""


class RedisFixedWindow:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client = client
        self.limit = limit
        self.window = window
        self.count = client.register_script(SCRIPT)

    def try_acquire(self, user: str) -> bool:
        return self.count(keys=[f"rl:{user}"], args=[self.window]) <= self.limit
