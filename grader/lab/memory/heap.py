"""Walks the objects that the subject's code keeps alive."""

import builtins
import functools
import gc
import math
import operator
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from importlib.machinery import ModuleSpec
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any

from grader.lab.frames import Importer, is_subject_code
from grader.lab.virtual.tasks import Task
from grader.lab.virtual.world import World


class Elsewhere:
    """Base of a stand-in for an object in another process. What lies behind it is not the subject's to keep."""

    __slots__ = ()


_SCALARS = {int, bool, float, complex, str, bytes, type(None), range, CodeType}
_CODE = (type, FunctionType)
_DESCRIPTORS = (property, staticmethod, classmethod, GetSetDescriptorType, MemberDescriptorType)
# All the state of these lies in the objects that they refer to.
_TRANSPARENT: tuple[type, ...] = (dict, list, set, frozenset, tuple, deque, *_CODE, BuiltinFunctionType)
_TRANSPARENT += (MethodType, MethodWrapperType, CellType, ModuleType, MappingProxyType, *_DESCRIPTORS)
_PLAIN = {*_SCALARS, *_TRANSPARENT}
_LRU_CACHE = type(functools.cache(id))
LARGEST_CACHE = 100_000
_CONSTANT_MODULES = {"typing", "types", "_abc", "decimal", "datetime", "re", "weakref"}
_NOT_THE_SUBJECTS_STATE = {"logging", "redis", "sqlite3"}
_ENDS = (ModuleType, ModuleSpec, Task, World, Importer, Elsewhere)
_MADE_IN_PYTHON, _IMMUTABLE = 1 << 9, 1 << 8


def _parts(thing: object) -> list[object]:
    if isinstance(thing, FunctionType):
        namespace = thing.__globals__ if is_subject_code(thing.__code__) else None
        return [thing.__closure__, thing.__defaults__, thing.__kwdefaults__, thing.__dict__, namespace]
    if isinstance(thing, dict):
        return [*dict.keys(thing), *gc.get_referents(thing)]
    return gc.get_referents(thing)


def reachable(
    roots: Iterable[object], modules: Iterable[ModuleType], parts: Callable[[Any], list[object]] = _parts
) -> Iterator[object]:
    """Everything kept by the roots or the subject's modules, without crossing into anyone else's code."""
    modules = list(modules)
    names = {module.__name__ for module in modules}
    pending = [*roots, *map(vars, modules)]
    seen = {id(vars(builtins))}
    while pending:
        thing = pending.pop()
        if (address := id(thing)) in seen:
            continue
        seen.add(address)
        if (kind := type(thing)) in _SCALARS:
            yield thing
        elif not issubclass(kind, _ENDS) and not (issubclass(kind, _CODE) and thing.__module__ not in names):
            yield thing
            if kind in _PLAIN or str(kind.__module__).partition(".")[0] not in _NOT_THE_SUBJECTS_STATE:
                pending += parts(thing)


def size_of(roots: Iterable[object], modules: Iterable[ModuleType]) -> int:
    """It leaves out what a bounded `lru_cache` holds, and adds what is kept out of the walk's sight."""
    from grader.lab.memory.outside import hidden_size, kept_by_logging, size_of_registries

    things = reachable([*roots, *kept_by_logging()], modules, _parts_outside_caches)
    sizes = (sys.getsizeof(it) + (0 if type(it) in _PLAIN else hidden_size(it)) for it in things)
    return sum(sizes) + size_of_registries()


def _parts_outside_caches(thing: Any) -> list[object]:
    if type(thing) is _LRU_CACHE and (thing.cache_info().maxsize or math.inf) <= LARGEST_CACHE:
        return [thing.__wrapped__]
    return _parts(thing)


class Snapshot:
    """Tells whether modules still hold the state that they were imported with."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        things = [thing for thing in reachable((), modules) if type(thing) not in _SCALARS]
        self._readable = all(map(_is_readable, things))
        self._changeable = [thing for thing in things if type(thing) is not tuple]
        self._dicts = [thing for thing in things if isinstance(thing, dict)]
        self._state = self._read()

    def _read(self) -> list[object]:
        return gc.get_referents(*self._changeable) + [key for mapping in self._dicts for key in mapping]

    def still_holds(self) -> bool:
        if not self._readable:
            return False
        state = self._read()
        return len(state) == len(self._state) and all(map(operator.is_, state, self._state))


def _is_readable(thing: object) -> bool:
    kind = type(thing)
    written_in_python = kind.__flags__ & _MADE_IN_PYTHON and not kind.__flags__ & _IMMUTABLE
    if kind.__module__ == "random":
        return False
    return bool(
        written_in_python
        or isinstance(thing, (*_TRANSPARENT, *_SCALARS))
        or kind is object
        or kind.__module__ in _CONSTANT_MODULES
        or kind.__name__.endswith(("descriptor", "_tuplegetter"))
    )
