"""What the judge of a race and its explorer say to each other. All of it is plain data."""

from typing import Any, NamedTuple

from grader.evidence import Table
from grader.lab.races.orders import Span
from grader.lab.timelines.history import Setup, Step

MAX_SCHEDULES = 10_000


class Schedule(NamedTuple):
    """Enough to play one run again."""

    # Where a switch is possible. See `places.py`.
    places: frozenset[str]
    # The option to take at each decision. After these, always the first.
    choices: tuple[int, ...] = ()
    # In a race that one thread keeps losing: the place at which it is overtaken.
    ambush: str | None = None


class RaceScenario(NamedTuple):
    setups: tuple[Setup, ...]
    before: tuple[Step, ...]
    start: float
    threads: list[list[Step]]
    jumps: list[float]
    after: tuple[Step, ...]
    bound: int
    # Whether each transcript should carry the first object, for a rule that looks at it.
    shows_object: bool = False
    # When not 0, the second thread repeats its call, and overtakes the first up to this many times in a row.
    losses: int = 0
    # When given, there is no search: only this is played.
    schedule: Schedule | None = None
    # When false, any failing schedule will do.
    wants_simplest: bool = True
    # How many calls the second thread makes each time that it overtakes.
    burst: int = 1

    @property
    def calls(self) -> list[Step]:
        return [step for thread in self.threads for step in thread]


class RaceTranscript(NamedTuple):
    """One schedule. Calls are numbered thread after thread, and those after a crash are missing."""

    answers: dict[int, Any]
    spans: dict[int, Span]
    # When the race was over, in nanoseconds, and the answers to the calls made after that.
    ended: int
    later_answers: list[Any]
    first_object: Any


class Refused(NamedTuple):
    """A schedule that never ended or whose transcript was refused, and what seems to have gone wrong in it."""

    schedule: Schedule
    picture: Table
    cause: str
    advice: tuple[str, ...]
    is_stuck: bool = False


class Searched(NamedTuple):
    # False when the search ran out of schedules or steps.
    complete: bool
    refused: Refused | None = None
    # The files that were instrumented on the way, and the packages that ran without, each call as one step.
    instrumented: tuple[str, ...] = ()
    unseen: tuple[str, ...] = ()
