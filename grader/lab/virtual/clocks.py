"""Stand-ins for `time`, `datetime` and the event loop's selector, all reading the virtual clock."""

import datetime
import operator
import selectors
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, Self

from grader.lab.failures import Failure
from grader.lab.frames import Line, is_subject_code, line_of, waiting_tasks
from grader.lab.tally import STEPS_PER_LOOP_TURN, tally
from grader.lab.virtual.idling import idling
from grader.lab.virtual.tasks import Stuck
from grader.lab.virtual.threads import Lock
from grader.lab.virtual.world import SECOND, world

# Both origins are whole weeks, so the clocks agree modulo any usual window, yet mixing them fails.
# The wall clock is decades ahead, so that a real server never expires a key by itself.
WEEK = 7 * 24 * 3600 * SECOND
MONOTONIC_ORIGIN = WEEK
WALL_ORIGIN = 5000 * WEEK

BUSY_TURNS_PER_MICROSECOND = 50

_RealDatetime = datetime.datetime
_real_strftime = time.strftime
_real_monotonic_ns, _real_wall_ns, _real_sleep = time.monotonic_ns, time.time_ns, time.sleep


def monotonic_ns() -> int:
    if world.is_elsewhere():
        return _real_monotonic_ns()
    world.director.clock_read()
    return MONOTONIC_ORIGIN + world.now + world.current.machine.monotonic_skew


class WallReaders:
    """While `lines` is a list, it gets the first line of the subject's that itself reads the wall clock."""

    lines: list[Line] | None = None

    @classmethod
    def note(cls, frame: FrameType) -> None:
        while frame.f_back and frame.f_globals is globals():
            frame = frame.f_back
        if is_subject_code(frame.f_code):
            cls.lines = [line_of(frame.f_code, frame.f_lineno)]


def wall_ns() -> int:
    if world.is_elsewhere():
        return _real_wall_ns()
    if WallReaders.lines == []:
        WallReaders.note(sys._getframe())
    world.director.clock_read()
    return WALL_ORIGIN + world.now + world.current.machine.wall_skew


def monotonic() -> float:
    return monotonic_ns() / SECOND


def wall() -> float:
    return wall_ns() / SECOND


def sleep(seconds: float) -> None:
    if world.is_elsewhere():
        return _real_sleep(seconds)
    if seconds == 0:
        idling.tried()
    world.sleep(seconds if isinstance(seconds, float) else operator.index(seconds))


def _by_id_ns(clock_id: int) -> int:
    return wall_ns() if clock_id == time.CLOCK_REALTIME else monotonic_ns()


def _defaulting_to_now(convert: Callable[[float], object]) -> Callable[[float | None], object]:
    def converted(seconds: float | None = None) -> object:
        return convert(wall() if seconds is None else seconds)

    return converted


class _AnyDatetime(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, _RealDatetime)


class Datetime(_RealDatetime, metaclass=_AnyDatetime):
    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> Self:
        return cls.fromtimestamp(wall(), tz)

    @classmethod
    def today(cls) -> Self:
        return cls.now()

    @classmethod
    def utcnow(cls) -> Self:
        return cls.now(datetime.UTC).replace(tzinfo=None)


class Selector(selectors.SelectSelector):
    """An event loop with nothing to do waits here, so this is where its timers come due."""

    def __init__(self) -> None:
        super().__init__()
        self._busy_turns = 0
        # Another thread holds the lock to hand the loop some work, and sets the flag to wake it.
        self.lock, self.woken = Lock(), False
        self.lock.is_internal = True

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if world.is_elsewhere():
            return super().select(timeout)
        tally.add(STEPS_PER_LOOP_TURN)
        # On a real clock even a wait that rounds to nothing ends, so a loop that never rests takes a little time.
        self._busy_turns = self._busy_turns + 1 if timeout == 0 else 0
        if self._busy_turns % BUSY_TURNS_PER_MICROSECOND == BUSY_TURNS_PER_MICROSECOND - 1:
            world.advance_to(world.now + 1000)
        if timeout is None or timeout > 0:
            try:
                world.wait(lambda: self.woken or bool(self._poll()), timeout, self)
            except Stuck:
                places = waiting_tasks(sys.modules["asyncio"].all_tasks()) if "asyncio" in sys.modules else []
                raise Failure("Your code stalls: nothing will ever wake it.", *places, symptom="stalls") from None
        if self.woken:
            with self.lock:
                self.woken = False
        return self._poll()

    def _poll(self) -> list[tuple[selectors.SelectorKey, int]]:
        return super().select(0) if self.get_map() else []


STAND_INS: dict[str, Any] = {
    "time.time": wall,
    "time.time_ns": wall_ns,
    "time.monotonic": monotonic,
    "time.monotonic_ns": monotonic_ns,
    "time.perf_counter": monotonic,
    "time.perf_counter_ns": monotonic_ns,
    "time.clock_gettime": lambda clock_id: _by_id_ns(clock_id) / SECOND,
    "time.clock_gettime_ns": _by_id_ns,
    "time.gmtime": _defaulting_to_now(time.gmtime),
    "time.localtime": _defaulting_to_now(time.localtime),
    "time.ctime": _defaulting_to_now(time.ctime),
    "time.strftime": lambda form, *when: _real_strftime(form, *when or [time.localtime()]),
    "time.sleep": sleep,
    "datetime.datetime": Datetime,
    "selectors.DefaultSelector": Selector,
    "threading._time": monotonic,
    "queue.time": monotonic,
}
# As a class's attribute, a function would become a method. The real ones do not, and nor does its `__call__`.
STAND_INS |= {name: function.__call__ for name, function in STAND_INS.items() if name.startswith("time.")}
