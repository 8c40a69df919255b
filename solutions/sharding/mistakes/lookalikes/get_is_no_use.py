"""Only `put` stamps the time."""

import random
import time
from bisect import bisect_left
from functools import cached_property, reduce
from hashlib import sha1
from typing import Any


class HashRing:
    def __init__(self, nodes: list[str]) -> None:
        self.nodes = frozenset(nodes)

    @cached_property
    def points(self) -> list[tuple[int, str]]:
        sources = {node: random.Random(node) for node in self.nodes}
        return sorted((source.getrandbits(64), node) for node, source in sources.items() for _ in range(200))

    def add(self, node: str) -> None:
        self.nodes |= {node}
        vars(self).pop("points", None)

    def remove(self, node: str) -> None:
        self.nodes -= {node}
        vars(self).pop("points", None)

    def node_for(self, key: str) -> str:
        spot = int.from_bytes(sha1(key.encode()).digest()[:8], "big")
        return self.points[bisect_left(self.points, spot, key=lambda point: point[0]) - 1][1]


class LruCache:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.entries: dict[str, tuple[int, Any]] = {}

    def get(self, key: str) -> Any:
        if key not in self.entries:
            return None
        _, value = self.entries[key]
        return value

    def put(self, key: str, value: Any) -> None:
        self.entries[key] = time.monotonic_ns(), value
        if len(self.entries) > self.capacity:
            del self.entries[min(self.entries, key=lambda held: self.entries[held][0])]


def newest(copies: list[tuple[Any, float] | None]) -> Any:
    return reduce(lambda best, copy: copy if copy and copy[1] > best[1] else best, copies, (None, float("-inf")))[0]
