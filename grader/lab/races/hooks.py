"""What rewritten code calls: each hook works out which state is about to be read or written, and reports it.

A report may claim too much, which only costs schedules. Code that is not the subject's runs as one step.
"""

import contextlib
import datetime
import gc
import queue
import sys
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property, lru_cache
from types import BuiltinFunctionType, CoroutineType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any, cast

from grader.lab.explain import belongs_to_subject
from grader.lab.frames import is_subject_code, subject_frame
from grader.lab.races.conflicts import WHOLE, Access, Site
from grader.lab.races.places import ANY_NAME
from grader.lab.races.run import Run
from grader.lab.virtual.threads import THREAD_SAFE_MODULES, Lock
from grader.lab.virtual.world import world

CONTAINERS = (dict, list, set, deque, bytearray)
CONSTANTS = (int, float, complex, str, bytes, type(None), tuple, frozenset, range, slice, Fraction, Decimal, Enum)
STATELESS = (type, FunctionType, BuiltinFunctionType, MethodType, ModuleType, CoroutineType, BaseException, Lock)
# These do their own locking, and the scheduler sees that.
SYNCHRONISED = (threading.Condition, threading.Semaphore, queue.Queue)
SYNCHRONISED_MODULES = {*THREAD_SAFE_MODULES, "asyncio.unix_events"} - {"threading"}
TIMES = (datetime.date, datetime.time, datetime.timedelta, datetime.tzinfo)
READING_FUNCTIONS = set(
    "abs all any bool dict enumerate float frozenset getattr hasattr id int isinstance iter len list max min print "
    "repr reversed round set sorted str sum tuple type zip".split()
)
READING_METHODS = set("copy count get index is_alive is_set items keys values __contains__ __len__".split())
VARIABLES = object()
SITES: list[Site] = []


def register_site(site: Site) -> int:
    SITES.append(site)
    return len(SITES) - 1


@lru_cache(maxsize=256)
def _is_mutable(kind: type) -> bool:
    return (
        not issubclass(kind, CONSTANTS + STATELESS + SYNCHRONISED + TIMES)
        and kind.__module__ not in SYNCHRONISED_MODULES
    )


def _state_of(thing: object) -> object:
    """An object and its `__dict__` are the same state."""
    if isinstance(thing, CONTAINERS):
        return thing
    if type(thing) is threading.local:
        return world.current
    try:
        state = object.__getattribute__(thing, "__dict__")
    except AttributeError:
        return thing
    return state if type(state) is dict else thing


def _whole(thing: object, write: bool, depth: int = 2) -> list[Access]:
    if not _is_mutable(type(thing)):  # type: ignore[arg-type]
        return []
    accesses: list[Access] = [(_state_of(thing), WHOLE, write)]
    if (
        depth
        and type(thing).__module__ in ("builtins", "itertools", "_collections")
        and not isinstance(thing, CONTAINERS)
    ):
        # A view or an iterator reads the container behind it.
        accesses += [access for part in gc.get_referents(thing) for access in _whole(part, False, depth - 1)]
    return accesses


def _any_name_of(owner: object) -> str:
    """Stands for all its attributes, among the names that are written."""
    return ANY_NAME if isinstance(owner, (type, ModuleType)) else type(owner).__qualname__


def _has_attributes(thing: object) -> bool:
    """Whether a library that is handed this could set an attribute that the subject reads."""
    return (isinstance(thing, (type, ModuleType)) and belongs_to_subject(thing)) or (
        _is_mutable(type(thing)) and not isinstance(thing, (*CONTAINERS, Iterator))  # type: ignore[arg-type]
    )


def _attribute_accesses(owner: object, name: str, write: bool) -> list[Access]:
    if isinstance(owner, ModuleType):
        return [(VARIABLES, name, write)]
    if isinstance(owner, type):
        return [(kind, name, write) for kind in owner.__mro__[: 1 if write else -1]]
    if not write and type(owner).__module__ in ("builtins", "collections") and isinstance(owner, CONTAINERS):
        # It is a method, and calling it will be reported.
        return []
    state = _state_of(owner)
    if state is owner and not _is_mutable(type(owner)):  # type: ignore[arg-type]
        return []
    accesses: list[Access] = [(state, name, write)]
    if not write and not (type(state) is dict and name in state):
        accesses += [(kind, name, False) for kind in type(owner).__mro__[:-1]]
    return accesses


def _as_one_step(run: Run, site: Site, accesses: list[Access], is_a_guess: bool, action: Callable[[], Any]) -> Any:
    run.touch(site, accesses, is_a_guess)
    thread = run.threads[world.current]
    outer, thread.within = thread.within, accesses
    try:
        return action()
    finally:
        thread.within = outer


def attribute(owner: Any, number: int) -> Any:
    if isinstance(run := world.director, Run):
        site = SITES[number]
        if site.write or site.name == "__dict__":
            run.places.written.add(site.name if site.write else _any_name_of(owner))
        lazy = type(type(owner).__dict__.get(site.name)) is cached_property
        if lazy or site.write or run.places.may_change(site.name, type(owner).__qualname__):
            accesses = _attribute_accesses(owner, site.name, site.write)
            run.touch(site, accesses)
            if lazy and len(accesses) > 1:
                run.threads[world.current].within = accesses[:1]
        else:
            run.count_step()
    return owner


def variable(value: Any, number: int) -> Any:
    if isinstance(run := world.director, Run):
        site = SITES[number]
        if site.write:
            run.places.written.add(site.name)
        run.touch(site, [(VARIABLES, site.name, site.write)])
    return value


def use(value: Any, number: int) -> Any:
    run = world.director
    # The subject's own operators are rewritten too, so they report for themselves.
    if isinstance(run, Run) and (accesses := _whole(value, SITES[number].write)):
        run.touch(SITES[number], accesses if isinstance(value, CONTAINERS) or not belongs_to_subject(value) else [])
    return value


def enter_function(_: None, number: int) -> None:
    run = world.director
    if not isinstance(run, Run):
        return
    outer, is_racer = run.threads[world.current].within, world.current in run.racers
    if (outer or not is_racer) and (entered := subject_frame(sys._getframe())):
        calling = subject_frame(entered.f_back)
        if not calling and not is_racer:
            run.start_job(SITES[number])
        elif outer and calling is not entered.f_back:
            # A library call that calls back into the subject's code, as `defaultdict` does, is not one step after all.
            run.touch(SITES[number], [(owner, key, True) for owner, key, _write in outer], is_a_guess=True)


def each(items: Any, number: int) -> Any:
    run = world.director
    if not isinstance(run, Run) or not hasattr(items, "__iter__") or not (accesses := _whole(items, False)):
        return items
    if isinstance(items, Iterator):
        accesses.append((items, WHOLE, True))
    return _stepwise(items, run, SITES[number], accesses)


def _stepwise(items: Iterable[object], run: Run, site: Site, accesses: list[Access]) -> Iterator[object]:
    run.touch(site, accesses)
    for item in items:
        yield item
        if world.director is run:
            run.touch(site, accesses)


def callee(function: Any, number: int) -> Any:
    run = world.director
    code = getattr(function, "__code__", None)
    if code and code.co_filename == contextlib.__file__:
        # What `contextmanager` puts around a function only hands it the arguments.
        code = getattr(getattr(function, "__wrapped__", None), "__code__", code)
    if not isinstance(run, Run) or (code and (is_subject_code(code) or code is threading.Event.wait.__code__)):
        return function
    if function is cast or (isinstance(function, type) and belongs_to_subject(function)):
        return function
    bound = isinstance(function, (BuiltinFunctionType, MethodType, MethodWrapperType))
    receiver = function.__self__ if bound else function

    def call(*args: Any, **keywords: Any) -> Any:
        is_method = bound and not isinstance(receiver, ModuleType)
        write = getattr(function, "__name__", "") not in (READING_METHODS if is_method else READING_FUNCTIONS)
        accesses = _whole(receiver, write)
        stores = isinstance(receiver, CONTAINERS) or type(receiver).__module__ in SYNCHRONISED_MODULES
        for thing in (*args, *keywords.values()):
            # A container keeps or reads what it is given, and changes none of it but an iterator.
            if not stores or isinstance(thing, (*CONTAINERS, Iterable)):
                accesses += _whole(thing, write and (not stores or isinstance(thing, Iterator)))
        if args and function in (getattr, setattr, hasattr, delattr, vars):
            accesses.append((_state_of(args[0]), WHOLE, write))
        if write and not stores:
            run.places.written.update(_any_name_of(thing) for thing in (receiver, *args) if _has_attributes(thing))
        is_a_guess = not isinstance(receiver, CONTAINERS) and function not in (setattr, delattr)
        return _as_one_step(run, SITES[number], accesses, is_a_guess, lambda: function(*args, **keywords))

    return call


class _Items:
    """Stands for a container just long enough to be indexed, which is after the index has been worked out."""

    def __init__(self, owner: Any, run: Run, site: Site) -> None:
        self._owner, self._run, self._site = owner, run, site

    def __getitem__(self, key: object) -> Any:
        may_add = hasattr(type(self._owner), "__missing__") and type(self._owner) is not Counter
        accesses = _whole(self._owner, may_add)
        return _as_one_step(self._run, self._site, accesses, True, lambda: _item(self._owner, key))

    def __setitem__(self, key: object, value: object) -> None:
        self._run.touch(self._site, _whole(self._owner, True))
        self._owner[key] = value

    def __delitem__(self, key: object) -> None:
        self._run.touch(self._site, _whole(self._owner, True))
        del self._owner[key]


def _item(owner: Any, key: object) -> Any:
    if type(owner) is defaultdict and owner.default_factory and key not in owner:
        # Recent Pythons keep a value that another thread added meanwhile. Code must be right on the older ones too.
        value = owner[key] = owner.default_factory()
        return value
    return owner[key]


def items(owner: Any, number: int) -> Any:
    run = world.director
    return _Items(owner, run, SITES[number]) if isinstance(run, Run) and _whole(owner, False, 0) else owner


def attributes(owner: Any, number: int) -> Any:
    """For `owner.name += value`, which reads and then writes."""
    return _Attributes(owner, number) if isinstance(world.director, Run) else owner


class _Attributes:
    def __init__(self, owner: Any, number: int) -> None:
        object.__setattr__(self, "target", (owner, number))

    def __getattribute__(self, name: str) -> Any:
        owner, number = object.__getattribute__(self, "target")
        return getattr(attribute(owner, number), name)

    def __setattr__(self, name: str, value: object) -> None:
        owner, number = object.__getattribute__(self, "target")
        if isinstance(run := world.director, Run):
            site = SITES[number]
            run.places.written.add(site.name)
            run.touch(site, _attribute_accesses(owner, site.name, True) + _whole(value, True, 0))
        setattr(owner, name, value)


HOOKS = ("attribute", "attributes", "callee", "each", "enter_function", "items", "use", "variable")
