"""Where a key lives, what to keep at hand, and which copy to believe."""

import bisect
import hashlib
from collections import OrderedDict
from typing import Any

POINTS_PER_NODE = 200


def position(text: str) -> int:
    """A place on the ring, which is the same in every process."""
    raise NotImplementedError


class HashRing:
    def __init__(self, nodes: list[str]) -> None:
        # Start with no points, and add each node.
        raise NotImplementedError

    def add(self, node: str) -> None:
        # Give the node its points, and keep all the points sorted.
        raise NotImplementedError

    def remove(self, node: str) -> None:
        raise NotImplementedError

    def node_for(self, key: str) -> str:
        """The owner of the next point, clockwise from the key."""
        # After the last point comes the first.
        raise NotImplementedError


class LruCache:
    def __init__(self, capacity: int) -> None:
        raise NotImplementedError

    def get(self, key: str) -> Any:
        """The key's value, or None. Finding the key is a use."""
        raise NotImplementedError

    def put(self, key: str, value: Any) -> None:
        # This is a use too. If there are now too many keys, drop the
        # one that has gone unused the longest.
        raise NotImplementedError


def newest(copies: list[tuple[Any, float] | None]) -> Any:
    """The value that was written last, or None if there is no copy."""
    raise NotImplementedError
