"""Counts from the edge itself, and keeps what lies on it."""

import uuid

import redis

ADMIT = """
local limit, window = tonumber(ARGV[1]), tonumber(ARGV[2])
local clock = redis.call('TIME')
local now = tonumber(clock[1]) * 1000000 + tonumber(clock[2])

local edge = string.format('%.0f', now - window * 1e6)
if redis.call('ZCOUNT', KEYS[1], edge, '+inf') >= limit then return false end
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, '(' .. edge)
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
        self.limit = limit
        self.window = window
        self.admit = client.register_script(ADMIT)

    def try_acquire(self, user: str) -> bool:
        args = [self.limit, self.window, uuid.uuid4().hex]
        return bool(self.admit(keys=[f"log:{user}"], args=args))
