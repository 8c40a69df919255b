"""Two keys, and no recovery."""

import redis

SCRIPT = """
local size, per_ms, cost = tonumber(ARGV[1]), tonumber(ARGV[2]) / 1000, tonumber(ARGV[3])
local time = redis.call('TIME')
local ms = time[1] * 1000 + math.floor(time[2] / 1000)
local level = tonumber(redis.call('GET', KEYS[1])) or size
local last = tonumber(redis.call('GET', KEYS[2])) or ms
level = math.min(size, level + (ms - last) * per_ms)
local verdict = 'deny'
if level + 1e-9 >= cost then
  level, verdict = level - cost, 'allow'
end
redis.call('SETEX', KEYS[1], ARGV[4], level)
redis.call('SETEX', KEYS[2], ARGV[4], ms)
return verdict
"""


class RedisTokenBucket:
    def __init__(self, client: redis.Redis, capacity: int, refill_rate: float) -> None:
        self._client = client
        self._settings = capacity, refill_rate
        self._ttl = int(2 * capacity / refill_rate) + 30
        self._sha = client.script_load(SCRIPT)

    def try_acquire(self, user: str, cost: int = 1) -> bool:
        arguments = 2, f"{user}:level", f"{user}:last", *self._settings, cost, self._ttl
        verdict = self._client.evalsha(self._sha, *arguments)
        return verdict == b"allow"
