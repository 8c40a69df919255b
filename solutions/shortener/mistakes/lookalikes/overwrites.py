"""The script never looks."""

import json
import sqlite3
from collections.abc import Callable
from typing import Any

import redis

CLAIM = """
local now = tonumber(redis.call('TIME')[1])
redis.call('SET', KEYS[1], cjson.encode({url = ARGV[1], updated_at = now}))
return now
"""
READ = "return redis.call('GET', KEYS[1])"


class Shortener:
    def __init__(
        self,
        limiter: Any,
        ring: Any,
        cache: Any,
        shards: dict[str, Any],
        db: sqlite3.Connection,
        new_code: Callable[[], str],
    ) -> None:
        self.limiter, self.ring, self.cache = limiter, ring, cache
        self.shards, self.db, self.new_code = shards, db, new_code
        self.claims = {name: shard.primary.register_script(CLAIM) for name, shard in shards.items()}

    def generate_link(self, user: str, url: str) -> str | None:
        if not self.limiter.try_acquire(user):
            return None
        now = None
        while now is None:
            code = self.new_code()
            now = self.claims[self.ring.node_for(code)](keys=[f"link:{code}"], args=[url])
        self.db.executemany("INSERT INTO links VALUES (?, ?, ?)", [(code, user, now)])
        self.db.commit()
        return code

    def get_link(self, code: str) -> str | None:
        link = self.cache.get(code) or self.fetch(code)
        if link:
            self.cache.put(code, link)
        return link and link["url"]

    def fetch(self, code: str) -> dict[str, Any] | None:
        shard = self.shards[self.ring.node_for(code)]
        found, failures = [], 0
        for client in (shard.replica, shard.primary):
            try:
                found.append(json.loads(client.eval(READ, 1, f"link:{code}") or "null"))
            except (redis.ConnectionError, redis.TimeoutError):
                failures += 1
                if failures == 2:
                    raise
        ranked = sorted(filter(None, found), key=lambda link: link["updated_at"])
        return ranked[-1] if ranked else None
