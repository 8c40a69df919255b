"""Plays histories of submissions, and shows a failing one as a timeline of the fewest jobs."""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple

from grader.checks import Failure, Table, shrink, timeline
from lessons._shared.traffic import moments
from lessons.outbound_queue.driver import History, Job, Queue, Record
from lessons.outbound_queue.rules import LATE, Breach, deadline, first_breach, schedule, seconds

# The most jobs to play while shrinking.
SHRINK_BUDGET = 1000


class Case(NamedTuple):
    """A history that the student's code gets wrong."""

    history: History
    records: list[Record]
    breach: Breach


@dataclass
class Harness:
    restart_student: Callable[[], ModuleType]
    driver: ModuleType
    run_async: Callable[..., Any]

    def example(self, queues: Queue | list[Queue], jobs: Iterable[Job | float], **options: Any) -> None:
        """A bare number is a quick job submitted at that time. The options are those of `History`."""
        history = History(
            (queues,) if isinstance(queues, Queue) else tuple(queues),
            tuple(job if isinstance(job, Job) else Job(job) for job in jobs),
            **options,
        )
        if case := self._play(history):
            raise self._failure(case, _symptom(case))

    def never(self, rule: str, queue: Queue, jobs: Iterable[Job], **options: Any) -> None:
        """Judges only this rule, so the times may be finer than right code rounds to."""
        case = self._play(History((queue,), tuple(jobs), **options))
        if case and case.breach.rule == rule:
            raise self._failure(case, _symptom(case))

    def traffic(self, queue: Queue) -> None:
        """Where one fault first shows in traffic depends on how it is written, so the examples tell faults apart."""
        if case := self._play(_mixed(queue)):
            raise self._failure(case, "traffic")

    def _play(self, history: History) -> Case | None:
        # The module is as it is right after its import, so state on the class fails only its own check.
        session = self.driver.Session(self.restart_student().ThrottledQueue, history)
        until = deadline(history)
        # Code that freezes the loop can carry the clock far past the deadline.
        recording = self.run_async(session.play(until), within=until * 1_000_000)
        if recording is None and history.is_large:
            return None
        if recording is None:
            raise Failure("Your queue cancelled a task that is not its own.", symptom="cancels")
        breach = first_breach(history, recording)
        return breach and Case(history, recording.records, breach)

    def _failure(self, case: Case, symptom: object) -> Failure:
        def fails_alike(jobs: tuple[Job, ...]) -> bool:
            nonlocal case
            smaller = self._play(case.history._replace(jobs=jobs))
            if alike := smaller is not None and smaller.breach.rule == case.breach.rule:
                case = smaller
            return alike

        shrink(case.history.jobs, fails_alike, _plainer, SHRINK_BUDGET)
        return Failure(_timeline(case), case.breach.why, *case.breach.lines, symptom=symptom)


def _mixed(queue: Queue, count: int = 30) -> History:
    """Bursts, trickles, exact edges and pauses, of jobs that are quick, slow or failing."""
    rng = random.Random(str(queue))
    times = moments(rng, queue.made, queue.max_jobs, queue.window)
    jobs = [
        Job(
            next(times),
            takes=queue.window * rng.choice([0, 0, 0, 0.5, 1, 3]),
            raises=rng.choice([None, None, None, None, ConnectionError]),
            turns=rng.choice([0, 0, 1, 2, 3]),
        )
        for _ in range(count)
    ]
    return History((queue,), tuple(jobs))


def _plainer(jobs: tuple[Job, ...]) -> Iterator[tuple[Job, ...]]:
    for plain in ({"raises": None}, {"takes": 0}, {"turns": 0}):
        if (plainer := tuple(job._replace(**plain) for job in jobs)) != jobs:
            yield plainer


def _symptom(case: Case) -> object:
    history, records, breach = case
    # Which sleeper wins a tie is chance.
    if breach.rule == "order":
        return "order"
    # To the nearest 1/8 s, so that a safety margin does not hide a known fault.
    started = None if breach.life.record.started is None else round(breach.life.record.started * 8)
    anyone_waited = any(
        record.started is None or record.started > job.at + LATE
        for job, record in zip(history.jobs, records, strict=True)
    )
    return breach.rule, str(history.queues[0]), schedule(history)[:12], started, anyone_waited


def _timeline(case: Case) -> Table:
    history, records, breach = case
    several, nested = len(history.queues) > 1, history.nested_in(0)
    rows = [
        {
            "job": str(number),
            "queue": "ab"[job.on] if several else "",
            "what it does": ", ".join([f"takes {seconds(job.takes)}"] * bool(job.takes) + ["fails"] * bool(job.raises)),
            "submitted": seconds(job.at) + ", by job 1" * (number - 1 in nested),
            "should start": seconds(due),
            "started": _start(record, breach),
        }
        for number, (job, due, record) in enumerate(zip(history.jobs, schedule(history), records, strict=True), 1)
    ]
    made = [f"{queue}{f', made at {seconds(queue.made)}' if queue.made else ''}" for queue in history.queues]
    caption = f"a = {made[0]}, b = {made[1]}" if several else made[0]
    if history.made_outside_loop:
        caption += ", made before the event loop"
    if history.one_function:
        caption += ", given the same function each time"
    if history.pause[1]:
        caption += ", on a machine too busy to run it from {} to {}".format(*map(seconds, history.pause))
    return timeline(caption, rows, breach.life.number, varying=["job"])


def _start(record: Record, breach: Breach) -> str:
    if record.started is None:
        return "no"
    if breach.rule != "order":
        return seconds(record.started)
    return f"{seconds(record.started)}, as number {record.rank + 1}"
