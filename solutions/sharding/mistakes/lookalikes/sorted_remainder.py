"""The range of hashes is cut into equal slices."""

from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any


class HashRing:
    def __init__(self, nodes: list[str]) -> None:
        self.nodes = set(nodes)

    def add(self, node: str) -> None:
        self.nodes.add(node)

    def remove(self, node: str) -> None:
        self.nodes.remove(node)

    def node_for(self, key: str) -> str:
        return sorted(self.nodes)[blake2b(key.encode()).digest()[0] * len(self.nodes) // 256]


@dataclass(slots=True)
class LruCache:
    capacity: int
    items: dict[str, Any] = field(default_factory=dict)

    def get(self, key: str) -> Any:
        if key in self.items:
            self.items[key] = self.items.pop(key)
        return self.items.get(key)

    def put(self, key: str, value: Any) -> None:
        if key in self.items:
            del self.items[key]
        elif len(self.items) == self.capacity:
            del self.items[next(iter(self.items))]
        self.items[key] = value


def newest(copies: list[tuple[Any, float] | None]) -> Any:
    ranked = sorted(filter(None, copies), key=lambda copy: -copy[1])
    return ranked[0][0] if ranked else None
