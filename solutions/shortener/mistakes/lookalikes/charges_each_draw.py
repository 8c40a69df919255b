"""The retry starts from the top."""

import json
import sqlite3
import time
from collections.abc import Callable
from typing import Any

import redis


class Taken(Exception):
    pass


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

    def generate_link(self, user: str, url: str) -> str | None:
        print("shortening", url)
        return self.issue(user, url) if self.limiter.try_acquire(user) else None

    def issue(self, user: str, url: str) -> str:
        code, now = self.new_code(), time.time()
        primary = self.shards[self.ring.node_for(code)].primary
        try:
            with self.db:
                self.db.execute("INSERT INTO links VALUES (?, ?, ?)", (code, user, now))
                if not primary.setnx(f"link:{code}", json.dumps({"url": url, "updated_at": now})):
                    raise Taken
        except (Taken, sqlite3.IntegrityError):
            return self.generate_link(user, url)
        return code

    def get_link(self, code: str) -> str | None:
        url = self.cache.get(code)
        if url is None:
            shard = self.shards[self.ring.node_for(code)]
            replies = [ask(shard.primary, code), ask(shard.replica, code)]
            if all(isinstance(reply, Exception) for reply in replies):
                raise redis.ConnectionError("the whole shard is down")
            links = [json.loads(reply) for reply in replies if isinstance(reply, bytes)]
            if links:
                url = min(links, key=lambda link: -link["updated_at"])["url"]
                self.cache.put(code, url)
        return url


def ask(client: redis.Redis, code: str) -> Any:
    try:
        return client.get(f"link:{code}")
    except (redis.ConnectionError, redis.TimeoutError) as error:
        return error
