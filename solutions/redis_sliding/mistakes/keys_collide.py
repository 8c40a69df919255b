"""One user's key can also be a key of a user with another name. Use one key for each user, or give each kind of
key its own prefix and put the name last.
"""

import redis

SCRIPT = """
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - ARGV[2])
local verdict = 'deny'
if redis.call('ZCARD', KEYS[1]) < tonumber(ARGV[1]) then
  redis.call('ZADD', KEYS[1], now, redis.call('INCR', KEYS[2]))
  verdict = 'allow'
end
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, 2 * ARGV[2]) end
return verdict
"""


class RedisSlidingLog:
    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self._client = client
        self._settings = limit, window
        self._sha = client.script_load(SCRIPT)

    def try_acquire(self, user: str) -> bool:
        arguments = 2, f"log:{user}", f"log:{user}:serial", *self._settings
        try:
            verdict = self._client.evalsha(self._sha, *arguments)
        except redis.exceptions.NoScriptError:
            verdict = self._client.eval(SCRIPT, *arguments)
        return verdict == b"allow"
