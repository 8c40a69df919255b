"""Your limiter fails once Redis has forgotten its scripts, as it does at every restart. Use
`client.register_script`, which loads the script again when it has to.
"""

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
        self.sha = client.script_load(SCRIPT)

    def try_acquire(self, user: str) -> bool:
        return self.client.evalsha(self.sha, 1, f"window:{user}", self.window) <= self.limit
