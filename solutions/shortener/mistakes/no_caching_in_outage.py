"""While one of a shard's two machines is down, your server finds a link but does not cache it. That is when the cache
helps most: put in every url that you find.
"""

import json
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import redis


@dataclass
class Shortener:
    limiter: Any
    ring: Any
    cache: Any
    shards: dict[str, Any]
    db: sqlite3.Connection
    new_code: Callable[[], str]

    def generate_link(self, user: str, url: str) -> str | None:
        if not self.limiter.try_acquire(user):
            return None
        code = self.new_code()
        while not self.claim(code, url):
            code = self.new_code()
        row = (code, user, time.time())
        with self.db:
            self.db.execute("INSERT INTO links VALUES (?, ?, ?)", row)
        return code

    def get_link(self, code: str) -> str | None:
        if (url := self.cache.get(code)) is not None:
            return url
        if not (copies := self.copies(code)):
            return None
        url = max(copies, key=lambda copy: copy["updated_at"])["url"]
        if not self.degraded:
            self.cache.put(code, url)
        return url

    def claim(self, code: str, url: str) -> bool:
        primary = self.shards[self.ring.node_for(code)].primary
        link = json.dumps({"url": url, "updated_at": time.time()})
        return bool(primary.set(f"link:{code}", link, nx=True))

    def copies(self, code: str) -> list[dict[str, Any]]:
        shard = self.shards[self.ring.node_for(code)]
        replies, errors = [], []
        for client in (shard.primary, shard.replica):
            try:
                replies.append(client.get(f"link:{code}"))
            except (redis.ConnectionError, redis.TimeoutError) as error:
                errors.append(error)
        self.degraded = bool(errors)
        if not replies:
            raise errors.pop()
        return [json.loads(reply) for reply in replies if reply]
