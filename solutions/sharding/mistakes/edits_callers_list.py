"""Your ring changes the list that it was given, which the caller may still be using. Keep a copy: `list(nodes)`."""

import bisect
import hashlib
from collections import OrderedDict
from typing import Any

POINTS_PER_NODE = 200


def position(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest(), 16)


class HashRing:
    def __init__(self, nodes: list[str]) -> None:
        self.points: list[tuple[int, str]] = []
        self.nodes = nodes
        for node in nodes:
            self.add(node)

    def add(self, node: str) -> None:
        for number in range(POINTS_PER_NODE):
            self.points.append((position(f"{node}#{number}"), node))
        self.points.sort()

    def remove(self, node: str) -> None:
        if node in self.nodes:
            self.nodes.remove(node)
        self.points = [point for point in self.points if point[1] != node]

    def node_for(self, key: str) -> str:
        index = bisect.bisect(self.points, (position(key), ""))
        _, node = self.points[index % len(self.points)]
        return node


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
