"""Finds the first rule of the task that a recording breaks.

A start is judged against the starts that really came before it, so a safety margin never adds up to a fault.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grader.checks import Excerpt
from grader.demo import explain
from lessons.outbound_queue.driver import History, Job, Queue, Record, Recording

# The task's 1 ms and 10 ms, and room for rounding on top of them.
EARLY, LATE = 0.0011, 0.0102
# The grader's own timers get no such margin: only a blocked loop makes them late.
FROZEN = 0.0002
# How long to go on after the last job should have ended. It tells 125 ms taken as seconds from a stall.
PATIENCE = 130


class Life(NamedTuple):
    number: int
    job: Job
    record: Record

    @property
    def name(self) -> str:
        return f"job {self.number + 1}"


class Breach(NamedTuple):
    rule: str
    life: Life
    why: str
    lines: tuple[Excerpt | str, ...] = ()


def seconds(time: float) -> str:
    return f"{round(time, 3):.12g} s"


def free_at(queue: Queue, starts: list[float]) -> float:
    """When the limit allows one more start after these."""
    return starts[-queue.max_jobs] + queue.window if len(starts) >= queue.max_jobs else 0


def awake(history: History, time: float) -> float:
    """When something that is due at `time` can happen."""
    begins, ends = history.pause
    return ends if begins < time < ends else time


def schedule(history: History) -> list[float]:
    """When each job should start."""
    starts: dict[int, list[float]] = defaultdict(list)
    due = []
    for job in history.jobs:
        due.append(awake(history, max(job.at, free_at(history.queues[job.on], starts[job.on]))))
        starts[job.on].append(due[-1])
    return due


def deadline(history: History) -> float:
    return PATIENCE + max(at + job.takes for at, job in zip(schedule(history), history.jobs, strict=True))


def first_breach(history: History, recording: Recording) -> Breach | None:
    """Raises what the student's code raised, if a timeline would not help."""
    lives = [Life(number, *pair) for number, pair in enumerate(zip(history.jobs, recording.records, strict=True))]
    breach = next(_breaches(history, lives), None)
    if breach and breach.rule in ("never starts", "never answers"):
        return _with_cause(breach, recording)
    return breach


def _breaches(history: History, lives: list[Life]) -> Iterator[Breach]:
    """Causes come before their effects: a frozen loop, for one, makes everything else late."""
    yield from _own_errors(lives)
    yield from _repeats(lives)
    yield from _freezes(history, lives)
    for number, queue in enumerate(history.queues):
        its_own = [life for life in lives if life.job.on == number]
        yield from _excess(queue, its_own)
        yield from _delays(history, queue, its_own)
    for life in lives:
        yield from _answer(life)


def _own_errors(lives: list[Life]) -> Iterator[Breach]:
    for life in lives:
        thrown = life.record.thrown
        if thrown is None or thrown.job is not None:
            continue
        if life.job.raises and life.record.ended is not None:
            # `_answer` says what should have been raised in its place.
            continue
        error = thrown.error
        # The grader has its own words for these. With no line, `submit` is missing or misdeclared.
        usual = (ImportError, NotImplementedError) if thrown.lines else (TypeError, AttributeError)
        if isinstance(error, usual) or not isinstance(error, Exception):
            raise error
        if thrown.lines:
            why = f"`submit` raised an exception of its own for {life.name}, at {seconds(life.record.answered)}."
            yield Breach(f"crashes with {type(error).__name__}", life, why, explain(error))


def _in_starting_order(lives: list[Life]) -> list[Life]:
    return sorted((life for life in lives if life.record.runs), key=lambda life: life.record.rank)


def _repeats(lives: list[Life]) -> Iterator[Breach]:
    for life in lives:
        if life.record.runs > 1:
            yield Breach("repeats", life, f"Your queue ran {life.name} {life.record.runs} times. Run each job once.")


def _freezes(history: History, lives: list[Life]) -> Iterator[Breach]:
    for life in lives:
        _, job, record = life
        steps = [("be submitted", job.at, record.submitted)]
        if record.started is not None and not history.nested_in(life.number):
            steps.append(("end", record.started + job.takes, record.ended))
        for step, due, came in steps:
            if came is not None and came > awake(history, due) + FROZEN:
                why = (
                    f"Your code froze the event loop until {seconds(came)}, so {life.name} could not {step} "
                    f"at {seconds(due)}. Only a wait with `await` lets other tasks run."
                )
                yield Breach("freezes", life, why)


def _excess(queue: Queue, lives: list[Life]) -> Iterator[Breach]:
    starts: list[float] = []
    for life in _in_starting_order(lives):
        started = life.record.started
        if started < free_at(queue, starts) - EARLY:
            span = started - starts[-queue.max_jobs]
            when = f"within {seconds(span)}" if span > EARLY else "at once"
            why = (
                f"{life.name.capitalize()} makes {queue.max_jobs + 1} starts {when}. "
                f"The limit is {queue.max_jobs} in any {seconds(queue.window)}."
            )
            yield Breach("early", life, why)
        starts.append(started)


def _delays(history: History, queue: Queue, lives: list[Life]) -> Iterator[Breach]:
    starts: list[float] = []
    in_order = _in_starting_order(lives)
    for place, life in enumerate(lives):
        record, due = life.record, awake(history, max(life.job.at, free_at(queue, starts)))
        if not record.runs:
            if record.answered is None:
                why = f"{_allowed(life, due)}, and it still had not by {seconds(deadline(history))}."
                yield Breach("never starts", life, why)
            else:
                why = f"`submit` {_did(record)} without having run {life.name}. A job runs when it is awaited."
                yield Breach("skips", life, why)
            return
        if (other := in_order[place]) is not life:
            instant = " Order counts within one instant too." if record.started - other.record.started < EARLY else ""
            why = f"Your queue started {other.name} before {life.name}, which was submitted first.{instant}"
            yield Breach("order", other, why)
        if record.started > due + LATE:
            why = f"{_allowed(life, due)}, and your queue held it {seconds(record.started - due)} longer."
            yield Breach("late", life, why)
        starts.append(record.started)


def _allowed(life: Life, due: float) -> str:
    return f"The limit let {life.name} start at {seconds(due)}"


def _answer(life: Life) -> Iterator[Breach]:
    record, name, fails = life.record, life.name.capitalize(), life.job.raises
    if record.ended is None or (record.answered is not None and record.answered < record.ended):
        if record.answered is None:
            yield Breach("never answers", life, f"{name} was stopped before its end, and `submit` never returned.")
        else:
            yield Breach("answers early", life, f"`submit` {_did(record)} before {life.name} had ended.")
        return
    ended = f"{name} {'raised' if fails else 'returned'} {record.outcome} at {seconds(record.ended)}"
    if record.answered is None:
        yield Breach("never answers", life, f"{ended}, but its `submit` went on waiting.")
    elif not record.is_outcome or bool(record.thrown) != bool(fails):
        rule = "raises" if record.thrown else "swallows" if fails else f"returns {record.answer_class}"
        duty = "raise that same exception" if fails else "return that same object"
        lines = record.thrown.lines if record.thrown else ()
        yield Breach(rule, life, f"{ended}, but its `submit` {_did(record)}. It must {duty}.", lines)
    elif record.answered > record.ended + LATE:
        yield Breach("answers late", life, f"{ended}, but its `submit` waited until {seconds(record.answered)}.")


def _did(record: Record) -> str:
    return f"{'raised' if record.thrown else 'returned'} {record.answer}"


def _with_cause(breach: Breach, recording: Recording) -> Breach:
    """Says why a queue stalled: which of its tasks died, or else where they wait."""
    for error, lines, job in recording.crashes:
        if lines and job is None:
            cause = f"A task of yours died where no caller saw it, of {type(error).__name__}: {error!s:.200}"
        elif lines and recording.records[job].answered is None:
            cause = f"The exception of job {job + 1} ended a task of yours. Catch it there and pass it on."
        else:
            continue
        return breach._replace(why=f"{breach.why} {cause}", lines=lines)
    return breach._replace(lines=tuple(recording.waiting))
