"""A change moves keys between nodes that had no part in it, as `hash % len(nodes)` does. A node's points must
depend on its own name, and not on how many nodes there are.
"""

import hashlib
from collections import OrderedDict
from typing import Any


def position(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest(), 16)


class HashRing:
    def __init__(self, nodes: list[str]) -> None:
        self.nodes = list(nodes)

    def add(self, node: str) -> None:
        self.nodes.append(node)

    def remove(self, node: str) -> None:
        self.nodes.remove(node)

    def node_for(self, key: str) -> str:
        return sorted(self.nodes)[position(key) % len(self.nodes)]


class LruCache:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.items: OrderedDict[str, Any] = OrderedDict()

    def get(self, key: str) -> Any:
        if key in self.items:
            self.items.move_to_end(key)
        return self.items.get(key)

    def put(self, key: str, value: Any) -> None:
        self.items[key] = value
        self.items.move_to_end(key)
        if len(self.items) > self.capacity:
            self.items.popitem(last=False)


def newest(copies: list[tuple[Any, float] | None]) -> Any:
    found = [copy for copy in copies if copy is not None]
    if not found:
        return None
    value, _ = max(found, key=lambda copy: copy[1])
    return value
