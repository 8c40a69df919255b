"""The commit is missing."""

import json
import sqlite3
import time
from collections.abc import Callable
from typing import Any

import redis

DOWN = (redis.ConnectionError, redis.TimeoutError)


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
        if self.limiter.try_acquire(user) is False:
            return None
        for code in iter(self.new_code, None):
            key = "link:" + code
            with self.shards[self.ring.node_for(code)].primary.pipeline() as pipe:
                pipe.watch(key)
                if pipe.exists(key):
                    continue
                pipe.multi()
                pipe.set(key, json.dumps({"updated_at": int(time.time()), "url": url}, ensure_ascii=False))
                try:
                    pipe.execute()
                except redis.WatchError:
                    continue
            cursor = self.db.cursor()
            cursor.execute("INSERT INTO links (user, code, created_at) VALUES (?, ?, ?)", [user, code, time.time()])
            self.cache.put(code, url)
            return code

    def get_link(self, code: str) -> str | None:
        cached = self.cache.get(code)
        if cached:
            return cached
        shard = self.shards[self.ring.node_for(code)]
        try:
            first = shard.primary.get("link:" + code)
        except DOWN:
            first, second = None, shard.replica.get("link:" + code)
        else:
            try:
                second = shard.replica.get("link:" + code)
            except DOWN:
                second = None
        best = None
        for raw in (first, second):
            if raw is not None:
                link = json.loads(raw.decode())
                if best is None or link["updated_at"] > best["updated_at"]:
                    best = link
        if best is None:
            return None
        self.cache.put(code, best["url"])
        return best["url"]
