"""One app server of a URL shortener. Many run at once."""

import json
import sqlite3
import time
from collections.abc import Callable
from typing import Any

import redis


class Shortener:
    def __init__(
        self,
        limiter: Any,  # try_acquire(user)
        ring: Any,  # node_for(code) gives a shard's name
        cache: Any,  # get(code), put(code, url)
        shards: dict[str, Any],  # by name: .primary and .replica
        db: sqlite3.Connection,  # links (code, user, created_at)
        new_code: Callable[[], str],
    ) -> None:
        self.limiter = limiter
        self.ring = ring
        self.cache = cache
        self.shards = shards
        self.db = db
        self.new_code = new_code

    def generate_link(self, user: str, url: str) -> str | None:
        """A new code that leads to `url`, or None if limited."""
        # Stage 2: ask the limiter.
        # Stage 1: draw a code, and store the link on its primary.
        # Stage 3: if the code was taken, draw again.
        # Stage 4: commit a row.
        raise NotImplementedError

    def get_link(self, code: str) -> str | None:
        """The url behind `code`, or None if there is no such link."""
        # Stage 5: try the cache first, and fill it afterwards.
        # Stage 1: read the link from its primary.
        # Stage 6: read the replica too. Either may be stale, or down.
        raise NotImplementedError
