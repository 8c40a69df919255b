"""What surrounds the student's app servers. Grading uses these, and none of the student's earlier lessons."""

import hashlib
import itertools
import json
import secrets
import string
import time
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from lessons.shortener.cluster import SHARDS, Cluster, Pair, empty_cluster

CODE_LENGTH = 7


def random_code() -> str:
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(CODE_LENGTH))


def link_in(value: Any) -> dict[str, Any]:
    """The JSON object in a value from Redis, or an empty one."""
    try:
        link = json.loads(value)
    except (ValueError, TypeError):
        return {}
    return link if isinstance(link, dict) else {}


class Balancer:
    """Round robin: each request goes to the next server, and after the last comes the first."""

    def __init__(self, servers: dict[str, Any]) -> None:
        self._turns = itertools.cycle(servers.items())
        self.last_used = ""

    def generate_link(self, user: str, url: str) -> str | None:
        return self._next().generate_link(user, url)

    def get_link(self, code: str) -> str | None:
        return self._next().get_link(code)

    def _next(self) -> Any:
        self.last_used, server = next(self._turns)
        return server


class Limiter:
    def __init__(self, limit: int) -> None:
        self.limit, self.takes = limit, 0
        self.asked: list[str] = []

    def try_acquire(self, user: str) -> bool:
        self.asked.append(user)
        if self.takes:
            time.sleep(self.takes)
        return self.asked.count(user) <= self.limit


class Ring:
    def node_for(self, key: str) -> str:
        return max(SHARDS, key=lambda shard: hashlib.sha256(f"{shard}#{key}".encode()).digest())


class Cache:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._items: dict[str, Any] = {}

    def get(self, key: str) -> Any:
        if key in self._items:
            self.put(key, self._items[key])
        return self._items.get(key)

    def put(self, key: str, value: Any) -> None:
        self._items.pop(key, None)
        self._items[key] = value
        if len(self._items) > self._capacity:
            del self._items[next(iter(self._items))]


class Site:
    """An empty cluster and table, and app servers to run on them. `database` is the lesson's driver."""

    def __init__(self, database: ModuleType, limit: int = 1000) -> None:
        self.database = database
        database.empty_table()
        self.cluster: Cluster = empty_cluster()
        self.limiter, self.ring = Limiter(limit), Ring()
        self._servers = 0

    def server(self, kind: type, draws: Iterable[str] = (), cache: Cache | None = None) -> Any:
        """A new app server. Its `new_code` gives the `draws`, and then codes that no other server gets."""
        name = string.ascii_uppercase[self._servers % 26] * (self._servers // 26 + 1)
        self._servers += 1
        codes = itertools.chain(draws, (f"new{name}{number}" for number in itertools.count(1)))
        shards, db = self.cluster.shards(name), self.database.connect()
        return kind(self.limiter, self.ring, cache or Cache(100), shards, db, lambda: next(codes))

    def pair(self, code: str) -> Pair:
        return self.cluster.pairs[self.ring.node_for(code)]

    def write(self, code: str, url: str, updated_at: float = 1000) -> None:
        """Sets a link on its primary, as support staff would. The replica has it after `catch_up`."""
        self.pair(code).primary.admin("SET", f"link:{code}", json.dumps({"url": url, "updated_at": updated_at}))

    def stored(self, code: str) -> dict[str, Any]:
        """The JSON object under the link's key on its primary, or an empty one."""
        primary, key = self.pair(code).primary, f"link:{code}"
        return link_in(primary.admin("GET", key)) if primary.admin("TYPE", key) == b"string" else {}

    def contents(self) -> list[tuple[str, Any]]:
        return [(name, key) for name, pair in self.cluster.pairs.items() for key in pair.primary.store.contents()]
