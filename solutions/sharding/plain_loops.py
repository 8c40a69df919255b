"""Lists and loops only, with prints, a sleep and no `__main__` guard."""

import hashlib
import time
from typing import Any


def spot(text: str) -> str:
    return hashlib.md5(text.encode("utf-8")).hexdigest()


class HashRing:
    def __init__(self, nodes: list[str]) -> None:
        self.owners: dict[str, str] = {}
        self.spots: list[str] = []
        for node in nodes:
            self.add(node)

    def add(self, node: str) -> None:
        print("adding", node)
        for i in range(200):
            self.owners[spot(node + ":" + str(i))] = node
        self.spots = sorted(self.owners)

    def remove(self, node: str) -> None:
        for i in range(200):
            del self.owners[spot(node + ":" + str(i))]
        self.spots = sorted(self.owners)

    def node_for(self, key: str) -> str:
        wanted = spot(key)
        for each in self.spots:
            if each >= wanted:
                return self.owners[each]
        return self.owners[self.spots[0]]


class LruCache:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.values: dict[str, Any] = {}
        self.order: list[str] = []

    def get(self, key: str) -> Any:
        if key not in self.values:
            return None
        self.order.remove(key)
        self.order.append(key)
        return self.values[key]

    def put(self, key: str, value: Any) -> None:
        if key in self.values:
            self.order.remove(key)
        self.order.append(key)
        self.values[key] = value
        if len(self.order) > self.capacity:
            del self.values[self.order.pop(0)]


def newest(copies: list[tuple[Any, float] | None]) -> Any:
    best = None
    for copy in copies:
        if copy is not None and (best is None or copy[1] > best[1]):
            best = copy
    return None if best is None else best[0]


ring = HashRing(["a", "b"])
time.sleep(60)
print(ring.node_for("hello"))
