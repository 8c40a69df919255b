"""Sends requests to the student's limiters, from threads or from tasks, and logs what happens to each."""

import asyncio
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any, NamedTuple

from grader.demo import clock

HAIR = 1e-6
RESULTS: dict[str, Callable[[], object]] = {"a list": list, "None": lambda: None, "a ValueError": ValueError}
# What a limiter's own tools raise, and so what it may catch too widely.
OTHER_ERRORS = queue.Empty, queue.Full, asyncio.QueueEmpty, asyncio.QueueFull, IndexError, KeyError, RuntimeError


class Interrupt(BaseException):
    """Like KeyboardInterrupt, it is not an Exception."""


class Limits(NamedTuple):
    limit: int
    reserved: int = 0
    max_waiting: int = 0
    max_wait: float = 10


class Request(NamedTuple):
    at: float = 0
    takes: float = 1
    low: bool = False
    # The name of the exception that its job raises.
    raises: str = ""
    # Or what it returns: one of RESULTS.
    returns: str = "a list"
    # The caller of the request before it makes this one as soon as that is over, before anyone else has a turn.
    follows: bool = False
    cancel_at: float | None = None
    # Turns of the event loop to let pass before cancelling. With none, it is ahead of whoever wakes at that instant.
    turns: int = 0
    # How long its job takes to stop, once cancelled.
    cleanup: float = 0
    cancel_again_at: float | None = None


class Event(NamedTuple):
    at: float
    request: int
    # "arrives", "starts", "ends", "is cancelled" or, of the job, "is told to stop". Or how `run` ended:
    # "hands back" the job's very outcome, "is refused", "stops" with CancelledError, or "gives" something else.
    what: str
    detail: str = ""


class Session:
    """Make it with no event loop running."""

    def __init__(self, kind: Any, overloaded: type[Exception], limits: Limits, requests: list[Request]) -> None:
        self._limiter, self._overloaded, self._requests = kind(*limits), overloaded, requests
        # It runs one job all the while. Neither that nor its settings may touch the first.
        self._other = kind(77, 7, 77, 77)
        self._events: list[Event] = []
        # The first exception of the student's own.
        self._crash: Exception | None = None
        errors = {it.__name__: it for it in (ValueError, TimeoutError, Interrupt, *OTHER_ERRORS)}
        errors["Overloaded"] = overloaded
        self._outcomes = [errors[it.raises]("from the job") if it.raises else RESULTS[it.returns]() for it in requests]
        # Each caller makes one request, and those that follow it.
        self._callers: list[list[int]] = []
        for number, request in enumerate(requests):
            if not (request.follows and number):
                self._callers.append([])
            self._callers[-1].append(number)
        self._callers.sort(key=lambda numbers: requests[numbers[0]].at)

    def in_threads(self, until: float) -> list[Event]:
        threading.Thread(target=self._other_thread, daemon=True).start()
        for numbers in self._callers:
            if (at := self._requests[numbers[0]].at) > clock.now:
                clock.advance_to(at)
            threading.Thread(target=self._thread, args=(numbers,), daemon=True).start()
        clock.advance_to(until)
        return self._log()

    async def in_tasks(self, until: float) -> list[Event]:
        plan = [(self._requests[numbers[0]].at, False, numbers) for numbers in self._callers]
        for number, request in enumerate(self._requests):
            plan += [(at, True, [number]) for at in (request.cancel_at, request.cancel_again_at) if at]
        other = asyncio.create_task(self._other_task())
        tasks: dict[int, asyncio.Task[None]] = {}
        for at, cancels, numbers in sorted(plan):
            await _reach(at)
            if not cancels:
                tasks[numbers[0]] = asyncio.create_task(self._task(numbers))
                continue
            for _ in range(self._requests[numbers[0]].turns):
                await asyncio.sleep(0)
            if numbers[0] in tasks and tasks[numbers[0]].cancel():
                self._note(numbers[0], "is cancelled")
        if tasks:
            await asyncio.wait(tasks.values(), timeout=until - clock.now)
        other.cancel()
        return self._log()

    def _log(self) -> list[Event]:
        if self._crash:
            raise self._crash
        return list(self._events)

    def _other_thread(self) -> None:
        with suppress(Exception):
            self._other.run(threading.Event().wait)

    async def _other_task(self) -> None:
        with suppress(Exception):
            await self._other.run(asyncio.Event().wait)

    def _thread(self, numbers: list[int]) -> None:
        for number in numbers:

            def job(number: int = number) -> object:
                self._note(number, "starts")
                if takes := self._requests[number].takes:
                    time.sleep(takes)
                self._note(number, "ends")
                return self._outcome(number)

            try:
                self._returned(number, self._ask(number, job))
            except (Exception, Interrupt) as error:
                self._raised(number, error)

    async def _task(self, numbers: list[int]) -> None:
        for number in numbers:

            async def job(number: int = number) -> object:
                request = self._requests[number]
                self._note(number, "starts")
                try:
                    if request.takes:
                        await asyncio.sleep(request.takes)
                except asyncio.CancelledError:
                    self._note(number, "is told to stop")
                    if request.cleanup:
                        await asyncio.sleep(request.cleanup)
                    raise
                finally:
                    self._note(number, "ends")
                return self._outcome(number)

            try:
                self._returned(number, await self._ask(number, job))
            except asyncio.CancelledError:
                self._note(number, "stops")
            except (Exception, Interrupt) as error:
                self._raised(number, error)

    def _ask(self, number: int, job: Any) -> Any:
        self._note(number, "arrives")
        return self._limiter.run(job, low=True) if self._requests[number].low else self._limiter.run(job)

    def _outcome(self, number: int) -> object:
        outcome = self._outcomes[number]
        if self._requests[number].raises and isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def _returned(self, number: int, answer: object) -> None:
        if answer is self._outcomes[number] and not self._requests[number].raises:
            self._note(number, "hands back")
        else:
            self._note(number, "gives", "None" if answer is None else f"a value of type {type(answer).__name__}")

    def _raised(self, number: int, error: BaseException) -> None:
        if error is self._outcomes[number] and self._requests[number].raises:
            self._note(number, "hands back")
        elif isinstance(error, self._overloaded):
            self._note(number, "is refused")
        else:
            self._note(number, "gives", type(error).__name__)
            if isinstance(error, Exception) and error is not self._outcomes[number]:
                self._crash = self._crash or error

    def _note(self, number: int, what: str, detail: str = "") -> None:
        self._events.append(Event(clock.now, number, what, detail))


async def _reach(instant: float) -> None:
    """Arrives ahead of every timer that is due at `instant`, which a plain sleep leaves to chance."""
    if instant > clock.now + HAIR:
        await asyncio.sleep(instant - clock.now - HAIR)
        clock.advance_to(instant)


def starts_in_threads(kind: Any, overloaded: type[Exception], limits: Limits, requests: int) -> list[float]:
    """When a job of one second starts, each time, if requests that come together all bring that very function."""
    limiter, began, starts = kind(*limits), clock.now, []

    def job() -> None:
        starts.append(clock.now - began)
        time.sleep(1)

    def request() -> None:
        with suppress(overloaded):
            limiter.run(job)

    for _ in range(requests):
        threading.Thread(target=request, daemon=True).start()
    clock.advance(2 * limits.max_wait)
    return starts


async def starts_in_tasks(kind: Any, overloaded: type[Exception], limits: Limits, requests: int) -> list[float]:
    limiter, began, starts = kind(*limits), clock.now, []

    async def job() -> None:
        starts.append(clock.now - began)
        await asyncio.sleep(1)

    async def request() -> None:
        with suppress(overloaded):
            await limiter.run(job)

    await asyncio.wait([asyncio.create_task(request()) for _ in range(requests)], timeout=2 * limits.max_wait)
    return starts


def wakings_of_threads(kind: Any, seconds: float, waiters: int) -> int:
    """How often the student's code wakes while one job runs, some requests wait, and nothing else happens."""
    limiter = kind(1, 0, waiters, 2 * seconds)

    def request() -> None:
        with suppress(Exception):
            limiter.run(threading.Event().wait)

    for _ in range(1 + waiters):
        threading.Thread(target=request, daemon=True).start()
    clock.advance(seconds / 100)
    with _instants_in(kind.__module__) as instants:
        # In small steps, because a thread that spins gets a turn only when the clock stops.
        for _ in range(100):
            clock.advance(seconds / 100)
    return len(instants)


async def wakings_of_tasks(kind: Any, seconds: float, waiters: int) -> int:
    limiter = kind(1, 0, waiters, 2 * seconds)

    async def request() -> None:
        with suppress(Exception):
            await limiter.run(asyncio.Event().wait)

    tasks = [asyncio.create_task(request()) for _ in range(1 + waiters)]
    await asyncio.sleep(seconds / 100)
    with _instants_in(kind.__module__) as instants:
        await asyncio.sleep(seconds)
    for task in tasks:
        task.cancel()
    return len(instants)


@contextmanager
def _instants_in(module: str) -> Iterator[set[float]]:
    """Collects the times at which the module's code runs."""
    instants: set[float] = set()

    def note(frame: FrameType, *_: object) -> None:
        if any(it and it.f_globals.get("__name__") == module for it in (frame, frame.f_back)):
            instants.add(clock.now)

    usual = sys.getprofile()
    sys.setprofile(note)
    try:
        yield instants
    finally:
        sys.setprofile(usual)


class Racer:
    """Gives a limiter for threads the plain arguments and answers that a race needs."""

    def __init__(self, kind: Any, *limits: float) -> None:
        self._limiter, self._began = kind(*limits), clock.now

    def run(self, takes: float, low: bool = False) -> str:
        def job() -> str:
            started = clock.now - self._began
            if takes:
                time.sleep(takes)
            return f"starts at {started:.0f} s"

        who = "low " * low
        try:
            return f"{who}{self._limiter.run(job, low=low)}"
        except Exception as error:
            if not _is_refusal(error):
                raise
            return f"{who}refused at {clock.now - self._began:.0f} s"

    def room(self, most: int = 5) -> int:
        """How many low requests can be inside at once."""
        try:
            return most and int(self._limiter.run(lambda: 1 + self.room(most - 1), low=True))
        except Exception as error:
            if not _is_refusal(error):
                raise
            return 0


def _is_refusal(error: Exception) -> bool:
    return any(kind.__name__ == "Overloaded" for kind in type(error).__mro__)
