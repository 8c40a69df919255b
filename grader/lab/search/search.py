"""The `search` fixture: plays the edges of the ranges, then the subject's own numbers, and says what it tried."""

import math
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

from grader.evidence import Table
from grader.lab.failures import Failure
from grader.lab.search import itinerary, leads
from grader.lab.search.composer import OFF_TICK, Traffic
from grader.lab.search.edges import rarer_names
from grader.lab.search.probe import LONGEST_WORD, Branch, Hints
from grader.lab.search.ranges import Range, Ranges
from grader.lab.search.referee import Referee
from grader.lab.search.rig import Rig
from grader.lab.search.script import Run, Script
from grader.lab.search.settings import Pace, Space
from grader.lab.search.tour import Tour
from grader.lab.search.transport import Transport, raise_if_stopped
from grader.lab.search.wander import walks
from grader.lab.stage import Stage
from grader.lab.timelines.answers import format_answer
from grader.lab.timelines.history import PLAIN_CALL, Setup, StatedWrongly, Step, format_time
from grader.lab.timelines.replay import Replay
from grader.lab.timelines.transcripts import require
from grader.lab.virtual.world import SECOND, nanoseconds

# Every limit is a count of calls, so that a search ends in the same place on every machine.
CALLS, CALLS_ON_SERVERS = 60_000, 1650
CALLS_FOR_CORNERS, CALLS_FOR_OWN_NUMBERS, CALLS_FOR_LINES_NEVER_RUN = 8000, 250_000, 1_500_000
# However much the earlier searches of a check have spent on the subject's own numbers, the next gets this many.
CALLS_FOR_LATER_SEARCHES = 40_000
CALLS_FOR_OWN_NUMBERS_ON_SERVERS = 4000
MOST_CONSTANTS = 12
SMALLEST_THRESHOLD = 3
# A subject that holds a byte for each unit of an argument this large is given no larger one.
WEIGHED_AT = 2**14
USUAL_ROUNDING, USUAL_USERS = 0.002, 1100
LINES_NAMED = 3
UNITS, LARGEST_TOLERANCE = (1e3, 1e6, 1e9), 1e-6


class Search:
    def __init__(self, stage: Stage, ranges: Ranges, remarks: list[str]) -> None:
        self._stage, self._ranges, self._remarks = stage, ranges, remarks
        self._slack = nanoseconds(ranges.most("rounding", USUAL_ROUNDING))
        self._for_own_numbers = CALLS_FOR_OWN_NUMBERS

    def __call__(
        self,
        setup: Setup,
        call: Step = PLAIN_CALL,
        *,
        pace: Pace,
        aligned: bool = False,
        on: Any = None,
        calls: int | None = None,
        longest_period: float = math.inf,
        may_nap: bool = True,
        exact_edges: bool = False,
        ignoring: Collection[float] = (),
    ) -> None:
        """`setup` and `call` have ranges in place of arguments. `on` is the `servers` fixture."""
        __tracebackhide__ = True
        if not setup.subject.reference:
            raise StatedWrongly("a search needs a subject with a reference")
        if any(isinstance(value, Range) for _, value in call.keywords):
            raise StatedWrongly("give the ranges of a call as positional arguments")
        rig = self._rig_on(on)
        referee = Referee(rig, call._replace(args=()), bool(on), self._slack, may_nap)
        traffic = Traffic(call.args, self._slack, aligned, servers=2 if on else 1)
        space = Space(setup, pace, traffic, self._ranges.most("users", USUAL_USERS))
        space.longest_period = longest_period
        with referee.model(itinerary.scaled(space, -1, 0)) as model:
            # Without `accepts`, a reference cannot say which answers a coarse clock may give at a fast pace.
            space.finest_gap = 0 if model.follows else 4 * self._slack / SECOND
        tour = Tour(referee, on.replay if on else Replay(self._stage))
        if not on:
            self._spare_the_memory(space, rig, tour)
        calls = calls or (CALLS_ON_SERVERS if on else CALLS)
        tour.play(itinerary.edges(space), calls)
        tour.play(itinerary.corners(space, self.words()), CALLS_FOR_CORNERS)
        if self._hints.scales and not on:
            tour.play(itinerary.scattered(space), calls // 10)
        if exact_edges:
            tour.play(leads.exactly(space, [it for it in self.numbers() if it >= SMALLEST_THRESHOLD]), calls // 2)
        self._follow_leads(space, rig, tour, calls, [it for it in self.numbers() if it not in ignoring])
        self._remarks += [*tour.remarks(), *_unsearched(_never_run(rig))]

    def _follow_leads(self, space: Space, rig: Rig, tour: Tour, calls: int, numbers: list[float]) -> None:
        __tracebackhide__ = True
        is_alone = space.traffic.servers == 1
        allowed = CALLS_FOR_OWN_NUMBERS if is_alone else CALLS_FOR_OWN_NUMBERS_ON_SERVERS
        own = leads.around(space, numbers, self.words(), allowed // 3)
        self._for_own_numbers = tour.play(own, min(allowed, max(self._for_own_numbers, CALLS_FOR_LATER_SEARCHES)))
        if aims := _worth_trying(number for branch in _never_run(rig) for number in branch.numbers):
            tour.play(leads.around(space, aims, (), CALLS_FOR_LINES_NEVER_RUN), CALLS_FOR_LINES_NEVER_RUN)
        if is_alone:
            counts = [it for it in _worth_trying(self._hints.thresholds) if SMALLEST_THRESHOLD <= it <= calls // 3]
            tour.play(leads.past_thresholds(space, counts), 4 * calls)
            wraps = [it for it in _worth_trying(self._hints.moduli) if it >= allowed // 3]
            tour.play(leads.outlasting(space, wraps), CALLS_FOR_LINES_NEVER_RUN)
            self._wander(space, rig, tour, calls, numbers)

    def _wander(self, space: Space, rig: Rig, tour: Tour, calls: int, numbers: list[float]) -> None:
        """Plain code is spared this: it has no numbers but units and tolerances, and all of its lines have run."""
        __tracebackhide__ = True
        compared = _worth_trying([*self._hints.thresholds, *self._hints.moduli])
        unusual = [it for it in numbers if it > LARGEST_TOLERANCE and (it not in UNITS or it in compared)]
        if self.numbers() or _never_run(rig):
            tour.play(leads.at_the_limits(space), calls // 2)
            tour.play(leads.flat_out(space), calls)
        if unusual or _never_run(rig):
            tour.play(leads.among_others(space, [it for it in unusual if it >= SMALLEST_THRESHOLD]), 2 * calls)
            tour.play(leads.near_the_top(space), CALLS if self._hints.scales else 0)
            tour.play(walks(space, unusual or numbers), 2 * calls)

    def total(
        self,
        setup: Setup,
        call: Step = PLAIN_CALL,
        *,
        every: float,
        calls: int,
        between: tuple[float, float],
        on: Any = None,
    ) -> None:
        """Makes the call again and again, and fails unless the number admitted lies between the bounds."""
        __tracebackhide__ = True
        script = Script((setup,), (Run(OFF_TICK, call.args, calls, nanoseconds(every)),))
        answers: list[Any] = []
        for _, played in Transport(self._rig_on(on), call, script).pieces():
            answers += played.answers
            if played.out_of_steps:
                self._remarks.append(f"Your code takes too many steps to be called {calls:,} times on {setup}.")
                return
        raise_if_stopped(answers[-1])
        admitted, (least, most) = sum(answer is not False and answer is not None for answer in answers), between
        if not least <= admitted <= most:
            due = " to ".join(dict.fromkeys(map(format_answer, between)))
            row = str(calls), format_time(every), due, str(admitted)
            table = Table(str(setup), ("calls", "one every", "should be admitted", "yours"), (row,), (0,))
            raise Failure(table, f"Yours admits too {'few' if admitted < least else 'many'}.", symptom=admitted)

    def numbers(self) -> list[float]:
        """The constants in the subject's source that may be thresholds, smallest first."""
        return _worth_trying(self._hints.numbers)

    def words(self) -> list[str]:
        """The short strings in the subject's source."""
        return [it for it in self._hints.words if len(it) <= LONGEST_WORD][: 4 * MOST_CONSTANTS]

    def names(self, span: Range) -> list[str]:
        """Every name that the search would try for this range of text."""
        return list(dict.fromkeys([*span.edges, *rarer_names(span.most, self.words())]))

    @cached_property
    def _rig(self) -> Rig:
        return self._stage.rig()

    @cached_property
    def _hints(self) -> Hints:
        hints = self._rig.hints()
        require(type(hints) is Hints)
        return hints

    def _rig_on(self, servers: Any) -> Rig:
        return servers.replay.stage.rig() if servers else self._rig

    def _spare_the_memory(self, space: Space, rig: Rig, tour: Tour) -> None:
        """A list with a place for each permit is right, and no machine could hold one for the largest."""
        for index, span in enumerate(space.spans):
            if span.step and span.most > (value := span.nearest(WEIGHED_AT * span.step)) * 100:
                sizes = []
                for script in itinerary.scaled(space, -1, 0), itinerary.scaled(space, index, value):
                    tour.play([script], CALLS)
                    sizes.append(rig.size())
                if sizes[1] - sizes[0] > WEIGHED_AT // 16:
                    space.spans[index] = span._replace(most=value)
                    self._remarks.append(f"Your memory grows with `{span}`, so that was tried only up to {value:,}.")


def _worth_trying(numbers: Iterable[object]) -> list[float]:
    usable = {abs(it) for it in numbers if type(it) is float and 1e-12 < abs(it) < 1e20} - {1, 2}
    return sorted(sorted(usable, key=lambda it: not 2 < it < 1e6)[:MOST_CONSTANTS])


def _never_run(rig: Rig) -> list[Branch]:
    branches = rig.never_run()
    require(type(branches) is list and all(type(it) is Branch for it in branches))
    return branches


def _unsearched(branches: list[Branch]) -> Iterator[str]:
    if branches:
        lines = ", ".join(f"{it.line.file[:60]} line {it.line.number:d}" for it in branches[:LINES_NAMED])
        more = f" and {len(branches) - LINES_NAMED} more" if len(branches) > LINES_NAMED else ""
        yield f"The search never ran {lines}{more}, so it says nothing about that code."
