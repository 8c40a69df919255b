"""Works the student's ring: in this process, and in new ones with other salts for `hash()`."""

import gc
import json
import os
import sys
from collections.abc import Iterator
from itertools import count
from types import FunctionType, ModuleType
from typing import Any

from grader.demo import CannotRun, clock
from lessons._shared.paths import lines_counted
from lessons.sharding import probe

HASH_SEEDS = (1, 2, 3)


def homes(ring: Any, keys: list[str]) -> list[object]:
    return [ring.node_for(key) for key in keys]


def list_after(kind: Any, nodes: list[str], change: str, node: str) -> list[str]:
    """The list that a ring was made from, once the ring has been changed and asked."""
    given = list(nodes)
    ring = kind(given)
    getattr(ring, change)(node)
    ring.node_for("key")
    return given


def two_rings(kind: Any, nodes: list[str]) -> tuple[Any, Any]:
    """Both are made from one and the same list."""
    given = list(nodes)
    return kind(given), kind(given)


def come_and_go(ring: Any, node: str, times: int) -> None:
    for _ in range(times):
        ring.add(node)
        ring.remove(node)


def names_taken_for_one(kind: Any, names: list[str], keys: list[str]) -> list[list[str]]:
    """Pairs of nodes worth putting in one ring: beside a third node, both take the same keys, or one takes none."""
    anchor = "the other node"
    ring, first_to_take, pairs = kind([anchor]), {(False,) * len(keys): anchor}, []
    for name in names:
        ring.add(name)
        taken = tuple(node == name for node in homes(ring, keys))
        ring.remove(name)
        if (first := first_to_take.setdefault(taken, name)) != name:
            pairs.append([first, name])
    return pairs


class Matrix:
    """Like an array, it has no truth value, even when it is compared. Nor can it be hashed."""

    def __bool__(self) -> bool:
        raise ValueError("the truth value of a Matrix is ambiguous")

    def __eq__(self, _: object) -> Any:
        return self


def values_given_back(cache_kind: Any, newest: Any, words: list[str], size: int) -> list[tuple[str, bool, bool]]:
    """For values that code might treat specially: what each is, and whether `get` and `newest` return it as it is."""
    values = {
        "a plain object": object(),
        "an array": Matrix(),
        "a function": lambda: "what the function returns",
        "a class": dict,
        "a generator": (number for number in range(3)),
        "an exception": KeyError("a value"),
        "NaN": float("nan"),
        "Ellipsis": ...,
        "a pair": ("a value", 1e30),
        "a nested list": [{1: (None, b"\xff")}, {2}],
        f"{size:,} bytes": bytes(size),
        f"a text of {size:,} characters": "x" * size,
        **{repr(word): word for word in words},
    }
    cache = cache_kind(len(values))
    for name, value in values.items():
        cache.put(name, value)
    return [
        (name, _is_same(cache.get(name), value), _is_same(newest([(Matrix(), 1), (value, 2), (Matrix(), 2)]), value))
        for name, value in values.items()
    ]


def equal_values_replaced(cache_kind: Any) -> list[tuple[str, ...]]:
    """As text: a value, an equal one that is put in its place, and what `get` then returns."""
    pairs = [(1, 1.0), (0.0, -0.0), ([1], [True]), ((1,), (1.0,)), ({1}, {1.0}), ({"x": 1}, {"x": 1.0})]
    cache, found = cache_kind(2), []
    for old, new in pairs:
        cache.put("a", old)
        cache.put("a", new)
        found.append((repr(old), repr(new), repr(cache.get("a"))))
    return found


def cache_answers(cache: Any, steps: list[tuple[Any, ...]]) -> list[object]:
    """A step is the arguments of a `get` or of a `put`. They come a second apart."""
    return clock.call_after([1] * len(steps), _use, cache, iter(steps))


def _use(cache: Any, steps: Iterator[tuple[Any, ...]]) -> object:
    step = next(steps)
    return cache.put(*step) if len(step) == 2 else cache.get(*step)


def steps_to_fill(cache: Any, keys: list[str]) -> float:
    """The lines of Python that a `put` runs, on average."""
    return lines_counted(lambda _: cache_answers(cache, [(key, 1) for key in keys]), 0) / len(keys)


def _is_same(got: object, value: object) -> bool:
    return got is value or (type(got) is type(value) and (got == value) is True)


def steps_to_build(kind: Any, nodes: list[str]) -> int:
    """Counts the calls and returns that it takes to make a ring and ask it once."""
    steps, profiler = count(1), sys.getprofile()
    sys.setprofile(lambda *_: next(steps))
    try:
        kind(nodes).node_for("key")
    finally:
        sys.setprofile(profiler)
    return next(steps)


def steps_to_look_up(ring: Any, keys: list[str]) -> float:
    """The lines of Python that a lookup runs, on average, once the ring is built."""
    ring.node_for("key")
    return lines_counted(lambda _: homes(ring, keys), 0) / len(keys)


def spots(kind: Any, nodes: list[str], most: int) -> list[list[int]]:
    """For each node, the numbers that only a ring of that node holds. Nothing, if they go beyond `most`."""
    usual = _numbers_in(kind, "another node")
    if max(_numbers_in(kind, "one more") - usual, default=most) >= most:
        return [[] for _ in nodes]
    return [sorted(_numbers_in(kind, node) - usual) for node in nodes]


def _numbers_in(kind: Any, node: str) -> set[int]:
    """Digests count too, as bytes or in hex."""
    ring = kind([node])
    ring.node_for("key")
    numbers, seen, layer = set(), set(), [ring]
    while layer:
        holders = []
        for thing in layer:
            if type(thing) is int:
                numbers.add(thing)
            elif type(thing) is bytes:
                numbers.add(int.from_bytes(thing))
            elif type(thing) is str:
                if thing and not thing.strip("0123456789abcdef"):
                    numbers.add(int(thing, 16))
            elif id(thing) not in seen and not isinstance(thing, (type, ModuleType, FunctionType)):
                seen.add(id(thing))
                holders.append(thing)
        # A dict does not report its keys when all are text.
        layer = gc.get_referents(*holders) + [key for holder in holders if isinstance(holder, dict) for key in holder]
    return numbers


def reports_from_elsewhere(student: Any, nodes: list[str], keys: list[str]) -> list[dict[str, Any]]:
    """What `probe` reports from each process."""
    request = json.dumps([student.__file__, sys.path, nodes, keys])
    try:
        # A browser has no processes, and must still be able to import this module.
        import subprocess

        # Not `-I`, which would ignore PYTHONHASHSEED.
        command = [sys.executable, "-B", "-P", "-S", probe.__file__]
        processes = [
            subprocess.Popen(
                [*command, request],
                env={**os.environ, "PYTHONHASHSEED": str(seed)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            for seed in HASH_SEEDS
        ]
        outputs = [process.communicate()[0] for process in processes]
    except (ImportError, OSError):
        raise CannotRun("process") from None
    if not all(outputs):
        raise CannotRun("process")
    return [json.loads(output) for output in outputs]
