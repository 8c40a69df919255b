"""Submits jobs to the student's queues, and notes what happens to each."""

import asyncio
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from types import FrameType
from typing import Any, NamedTuple

from grader.demo import Excerpt, clock, explain, waiting_tasks

# The checks put these in jobs, and a sandbox gets only the modules that the driver imports.
from lessons.outbound_queue import outcomes  # noqa: F401

HAIR = 1e-6
# The callbacks that a large history may cost. The usual designs need fewer than 10 for each job.
STEPS_TO_SPARE, STEPS_PER_JOB = 2000, 25
# What a long life may cost, in lines of Python. A function of the event loop's counts as one.
MOST_STEPS = 1_200_000


class Queue(NamedTuple):
    max_jobs: int
    duration_ms: int
    made: float = 0

    @property
    def window(self) -> float:
        return self.duration_ms / 1000

    def __str__(self) -> str:
        return f"ThrottledQueue({self.max_jobs}, {self.duration_ms})"


class Job(NamedTuple):
    at: float = 0
    takes: float = 0
    # By default, a job returns its own name. A class or function stands for what it makes.
    returns: object = ...
    raises: type[Exception] | None = None
    # Which queue gets it.
    on: int = 0
    # Turns of the event loop to let pass first. With none, it is ahead of whoever wakes at that instant.
    turns: int = 0
    # The first job submits it, and awaits it.
    is_nested: bool = False


class History(NamedTuple):
    queues: tuple[Queue, ...]
    jobs: tuple[Job, ...]
    made_outside_loop: bool = False
    # Every submission passes the same function.
    one_function: bool = False
    # From and until when the machine is too busy to run the event loop.
    pause: tuple[float, float] = (0, 0)
    # Right code that is slow is cut short.
    is_large: bool = False

    def nested_in(self, number: int) -> list[int]:
        """The jobs that this one submits."""
        return [] if number else [inner for inner, job in enumerate(self.jobs) if inner and job.is_nested]


class Thrown(NamedTuple):
    # None if a job raised it.
    error: BaseException | None
    # The innermost line of the student's that it came through, if any.
    lines: tuple[Excerpt, ...]
    # The number of the job that raised it, if one did.
    job: int | None


@dataclass
class Record:
    """The times of one job's life, each None if it never came."""

    # What the job returns or raises, as text.
    outcome: str
    submitted: float | None = None
    started: float | None = None
    ended: float | None = None
    answered: float | None = None
    runs: int = 0
    # Its place among all the starts, which orders those of one instant.
    rank: int = 0
    # What `submit` returned or raised: as text, the name of its class, and whether it is the job's very outcome.
    answer: str = ""
    answer_class: str = ""
    is_outcome: bool = False
    thrown: Thrown | None = None


class Recording(NamedTuple):
    records: list[Record]
    # What was raised in the student's own tasks and callbacks, where nobody may ever see it.
    crashes: list[Thrown]
    waiting: list[Excerpt]


class Session:
    """Make it with no event loop running, and then run `play`."""

    def __init__(self, kind: Any, history: History) -> None:
        self._kind, self._history = kind, history
        self._queues: dict[int, Any] = {}
        self._ranks = count()
        self._crashes: list[Thrown] = []
        if history.made_outside_loop:
            self._make_queues(0)

    async def play(self, deadline: float) -> Recording | None:
        """None if a large history was cut short."""
        # Made only now, since a future needs the loop.
        self._outcomes = [_outcome(job, number) for number, job in enumerate(self._history.jobs, 1)]
        self._records = [Record(_shown(outcome)) for outcome in self._outcomes]
        playing = asyncio.Task(self._play(deadline))
        if self._history.is_large:
            _cancel_after(playing, STEPS_TO_SPARE + STEPS_PER_JOB * len(self._records))
        await asyncio.wait([playing])
        return None if playing.cancelled() else playing.result()

    async def _play(self, deadline: float) -> Recording:
        history, loop = self._history, asyncio.get_running_loop()
        self._watch(loop)
        if history.pause[1]:
            loop.call_later(history.pause[0], clock.advance_to, history.pause[1])
        shared = self._function(iter(range(len(history.jobs))))
        callers, nested = [], history.nested_in(0)
        for number, job in enumerate(history.jobs):
            if number in nested:
                continue
            for queue in history.queues:
                if queue.made <= job.at:
                    await _reach(queue.made)
                    self._make_queues(queue.made)
            if clock.now < job.at == history.pause[1]:
                # It comes just as the pause ends, ahead of every sleeper that is overdue.
                await _reach(history.pause[0])
                clock.advance_to(job.at)
            await _reach(job.at)
            for _ in range(job.turns):
                await asyncio.sleep(0)
            function = shared if history.one_function else self._function(iter([number]))
            callers.append(asyncio.Task(self._submit(number, function)))
        _, stalled = await asyncio.wait(callers, timeout=deadline - clock.now)
        waiting = waiting_tasks(asyncio.all_tasks()) if stalled else []
        # Copies, since closing the loop cancels the jobs that are left.
        return Recording([Record(**vars(record)) for record in self._records], list(self._crashes), waiting)

    def _make_queues(self, instant: float) -> None:
        for number, queue in enumerate(self._history.queues):
            if queue.made <= instant and number not in self._queues:
                self._queues[number] = self._kind(queue.max_jobs, queue.duration_ms)

    def _function(self, numbers: Iterator[int]) -> Any:
        """An async function whose calls are these jobs in turn. Further calls repeat the last."""
        latest = 0

        async def job() -> object:
            nonlocal latest
            latest = number = next(numbers, latest)
            record, plan = self._records[number], self._history.jobs[number]
            record.runs += 1
            if record.runs == 1:
                record.started, record.rank = clock.now, next(self._ranks)
            for inner in self._history.nested_in(number):
                await _reach(self._history.jobs[inner].at)
                await self._submit(inner, self._function(iter([inner])))
            if plan.takes:
                await asyncio.sleep(plan.takes)
            record.ended = clock.now
            if plan.raises:
                raise self._outcomes[number]
            return self._outcomes[number]

        job.__qualname__ = "job"
        return job

    async def _submit(self, number: int, function: Any) -> None:
        record = self._records[number]
        record.submitted = clock.now
        try:
            answer = await self._queues[self._history.jobs[number].on].submit(function)
        except BaseException as error:
            is_due = error is self._outcomes[number] and self._history.jobs[number].raises
            answer, record.thrown = error, Thrown(None, (), number) if is_due else self._thrown(error)
        record.answered, record.is_outcome = clock.now, answer is self._outcomes[number]
        record.answer, record.answer_class = _shown(answer), type(answer).__name__

    def _thrown(self, error: BaseException) -> Thrown:
        lines = [part for part in explain(error) if isinstance(part, Excerpt)]
        job = next((number for number, outcome in enumerate(self._outcomes) if outcome is error), None)
        return Thrown(error if job is None else None, tuple(lines[-1:]), job)

    def _watch(self, loop: asyncio.AbstractEventLoop) -> None:
        def note(error: BaseException | None) -> None:
            if error is not None:
                self._crashes.append(self._thrown(error))

        def watched_task(loop: asyncio.AbstractEventLoop, coroutine: Any, **options: Any) -> asyncio.Task[Any]:
            task = asyncio.Task(coroutine, loop=loop, **options)
            task.add_done_callback(lambda _: task.cancelled() or note(task.exception()))
            return task

        loop.set_task_factory(watched_task)
        loop.set_exception_handler(lambda _, context: note(context.get("exception")))


async def starts_of_a_long_life(kind: Any, queue: Queue, batches: list[int]) -> list[float]:
    """Submits quick jobs one after another, and rests for two windows between batches. Slow code is cut short."""
    # A task of its own, so that its many turns stay beside the student's code.
    return await asyncio.Task(_live_long(kind, queue, batches))


async def _live_long(kind: Any, queue: Queue, batches: list[int]) -> list[float]:
    throttled, starts, steps = kind(queue.max_jobs, queue.duration_ms), [], count()

    async def job() -> None:
        starts.append(clock.now)

    def trace(frame: FrameType, *_: object) -> Any:
        next(steps)
        return None if str(frame.f_globals.get("__name__")).startswith(("asyncio.", "grader.")) else trace

    usual = sys.gettrace()
    sys.settrace(trace)
    try:
        for batch in batches:
            for _ in range(batch):
                if next(steps) > MOST_STEPS:
                    return starts
                await throttled.submit(job)
            await asyncio.sleep(2 * queue.window)
    finally:
        sys.settrace(usual)
    return starts


def _cancel_after(task: asyncio.Task[Any], callbacks: int) -> None:
    loop, counter = task.get_loop(), count()
    call_soon = loop.call_soon

    def counted(*args: Any, **options: Any) -> asyncio.Handle:
        if next(counter) == callbacks:
            task.cancel()
        return call_soon(*args, **options)

    loop.call_soon = counted


async def _reach(instant: float) -> None:
    """Arrives ahead of every timer that is due at `instant`, which a plain sleep leaves to chance."""
    if instant > clock.now:
        await asyncio.sleep(instant - clock.now - HAIR)
        clock.advance_to(instant)


def _outcome(job: Job, number: int) -> Any:
    if job.raises:
        return job.raises(f"job {number} failed")
    if job.returns is ...:
        return f"result of job {number}"
    return job.returns() if callable(job.returns) else job.returns


def _shown(value: object) -> str:
    """The same in every run, so with no address in it."""
    text = f"<a {type(value).__name__}>" if asyncio.isfuture(value) else repr(value)
    return f"{text.partition(' at 0x')[0][:59]}>" if " at 0x" in text else text[:60]
