"""Starts with a small lease and doubles it, and asks again now and then while denying."""

import time

import redis

SCRIPT = """
local t = redis.call('TIME')
local number = math.floor(t[1] / ARGV[2])
local saved = redis.call('HMGET', KEYS[1], 'number', 'used')
local limit = redis.call('GET', KEYS[2]) or ARGV[1]
local used = tonumber(saved[1]) == number and tonumber(saved[2]) or 0
local granted = math.max(math.min(tonumber(ARGV[3]), limit - used), 0)
redis.call('HSET', KEYS[1], 'number', number, 'used', used + granted)
redis.call('EXPIRE', KEYS[1], ARGV[2] + 60)
return {granted, tostring((number + 1) * ARGV[2] - t[1] - t[2] / 1e6)}
"""


class LeasedLimiter:
    def __init__(self, client: redis.Redis, limit: int, window: int, batch: int) -> None:
        self.client, self.limit, self.window, self.batch = client, limit, window, batch
        self.state: dict[str, dict[str, float]] = {}
        self.tidy_at = 8

    def set_limit(self, user: str, limit: int) -> None:
        self.client.set(f"limit{{/{user}}}", limit)

    def try_acquire(self, user: str) -> bool:
        now = time.perf_counter()
        if len(self.state) >= self.tidy_at:
            self.state = {name: it for name, it in self.state.items() if it["ends"] > now}
            self.tidy_at = 2 * len(self.state) + 8
        if user not in self.state or self.state[user]["ends"] <= now:
            self.state[user] = {"tokens": 0, "denials": 0, "size": self.batch // 16 + 1, "ends": now}
        mine = self.state[user]
        if not mine["tokens"] and not mine["denials"]:
            keys = f"used{{/{user}}}", f"limit{{/{user}}}"
            granted, left = self.client.eval(SCRIPT, 2, *keys, self.limit, self.window, mine["size"])
            mine.update(tokens=granted, ends=now + float(left), size=min(2 * mine["size"], self.batch))
            mine["denials"] = 0 if granted else self.batch
        allowed = mine["tokens"] > 0
        mine["tokens" if allowed else "denials"] -= 1
        return allowed
