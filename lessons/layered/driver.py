"""Brings a limiter to the brink of a sweep, so that a race of two calls can include one.

Nothing here judges. A wrong guess at the sweep only makes the race an ordinary one.
"""

import pickle
import sys
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

from grader.demo import clock
from lessons._shared.paths import lines_counted, sizes_worth_racing

MOST_CALLS = 1000
MACHINERY = {"concurrent.futures.thread", "queue", "threading", "asyncio.unix_events"}
VAST = (100_000, 100_000)
# The attributes of limiters that have had their calls, by class and history.
_saved: dict[str, bytes] = {}


def settings_for(layer: str, limit: tuple[int, float], others: tuple[int, float] = VAST) -> tuple:
    """The settings of a limiter that has this limit in one layer."""
    post, ip, overall = (limit if name == layer else others for name in ("post", "ip", "overall"))
    return {"post": post}, ip, overall


def tight_at(layer: str, kind: Any, capacity: int, rate: float) -> Any:
    return kind(*settings_for(layer, (capacity, rate)))


def capacities_worth_racing(kind: Any, least: int, most: int) -> list[int]:
    def exercise(capacity: int) -> None:
        limiter = kind({"post": (capacity, 0)}, (capacity, 0), (capacity, 0))
        for _ in range(2):
            limiter.try_acquire("ann", "home", "post")

    return sizes_worth_racing(exercise, least, most)


def bears_a_crowd(kind: Any) -> bool:
    """Whether a call is about as quick among many buckets as among few, and no thread sweeps them as time passes."""
    limiter = kind({"vote": (1, 0)}, VAST, VAST)

    def vote(number: int) -> None:
        limiter.try_acquire(f"voter {number}", "flat", "vote")

    lines = [lines_counted(vote, number) for number in range(100)]
    return sum(lines[80:]) < 2 * sum(lines[:20]) and not _works_in_the_background(kind)


def _works_in_the_background(kind: Any) -> bool:
    """Whether a limiter's own code runs while an hour passes with no calls."""
    limiter, modules = kind({"post": (1, 1)}, VAST, VAST), set()
    limiter.try_acquire("ann", "cafe", "post")
    usual = sys.getprofile()
    sys.setprofile(lambda frame, *_: modules.add(frame.f_globals.get("__name__")))
    try:
        clock.advance(3700)
    finally:
        sys.setprofile(usual)
    return kind.__module__ in modules


def lines_to_serve(limiter: Any, held: int, crowd: int) -> float:
    """From a limiter with `held` buckets, about the most lines that one runs to gather a crowd and sweep it."""

    def pester(target: Any, calls: int) -> None:
        for _ in range(calls):
            target.try_acquire("pest", "home", "vote")

    empty = type(limiter)({"vote": (1, 0)}, VAST, VAST)
    few = 10 * lines_counted(partial(pester, empty), MOST_CALLS // 10)
    many = lines_counted(partial(pester, limiter), MOST_CALLS)
    batches = crowd / MOST_CALLS
    return few * (batches + 4) + (many - few) * crowd / held * (batches / 2 + 4)


def let_residents_vote(limiter: Any, numbers: tuple[int, int]) -> None:
    for number in range(*numbers):
        limiter.try_acquire(f"resident {number}", "flat", "vote")


def let_strangers_in(limiter: Any, count: int, address: str | None) -> int:
    """How many pass, of users who each post once. Without an `address`, each has their own."""
    return sum(bool(limiter.try_acquire(f"user {it}", address or f"ip {it}", "post")) for it in range(count))


def sweeping_call(kind: Any, settings: tuple, endpoint: str, pause: float, most: int = MOST_CALLS) -> int:
    """Which call, counting from 1, first lets go of a visitor from before the pause. 0 if none is seen to."""
    return calls_until_a_sweep(kind(*deepcopy(settings)), endpoint, pause, most)


def calls_until_a_sweep(limiter: Any, endpoint: str, pause: float, most: int) -> int:
    """The same for a limiter that is in use. It is left just after that call."""
    # Made at run time, so that only this function and the limiter refer to them.
    user, ip = (f"visiting {what}" for what in ("user", "address"))

    def references() -> int:
        return sys.getrefcount(user) + sys.getrefcount(ip)

    limiter.try_acquire(user, ip, endpoint)
    clock.advance(pause)
    held = references()
    for number in range(2, most + 2):
        limiter.try_acquire("bob", "work", endpoint)
        if references() < held:
            return number
    return 0


def after_calls(args: tuple[str, ...], count: int, copies: bool, kind: Any, *settings: object) -> Any:
    """A limiter that has already had `count` calls.

    Every schedule needs a new limiter. With `copies`, the calls are made once, and a new limiter is given a copy of
    the data that they left. It keeps its own locks and threads.
    """
    key = repr((kind.__module__, settings, args, count))
    limiter = kind(*settings)
    if copies and key in _saved:
        with suppress(Exception):
            vars(limiter).update(pickle.loads(_saved[key]))
            return limiter
    for _ in range(count):
        limiter.try_acquire(*args)
    if copies:
        with suppress(Exception):
            _saved[key] = _data_of(limiter)
    return limiter


def _data_of(limiter: Any) -> bytes:
    """All but the attributes that hold a library's machinery, such as a pool or a queue."""
    return pickle.dumps({name: it for name, it in vars(limiter).items() if type(it).__module__ not in MACHINERY})
