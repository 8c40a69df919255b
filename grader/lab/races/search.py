"""Iterative preemption bounding (Musuvathi and Qadeer, 2007): every schedule with no preemption, then one, then two.

A preemption is a switch away from a thread that could have gone on. Few races need more than two, and in this order
the first schedule to fail is the simplest. Three reductions skip schedules that cannot differ from one that is
tried: `places.py`, `states.py` and `trace.py`.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from grader.lab.races.run import Run
from grader.lab.races.scenario import MAX_SCHEDULES, Refused, Schedule, Searched
from grader.lab.races.scheduler import Ambush, Explored, Scheduler

MAX_STEPS_IN_ALL = 2_000_000

# Returns the run, and what went wrong in it.
Play = Callable[[Scheduler], tuple[Run, Refused | None]]


class _Pending(NamedTuple):
    """A schedule to try. They sort by preemptions, and then by how early they part from the first schedule."""

    preemptions: int
    length: int
    choices: tuple[int, ...]
    last_move: int | None


@dataclass
class _Fork:
    """The options that were not taken at one decision."""

    choices_before: tuple[int, ...]
    moves: list[int | None]
    preemptions: int
    is_open: bool = False


class _Frontier:
    """The schedules that are still to be tried."""

    def __init__(self, bound: int) -> None:
        self.explored = Explored()
        # Once a schedule has failed, only simpler ones are of interest.
        self.stop_at: _Pending | None = None
        self._bound = bound
        self._pending = [_Pending(0, 0, (), None)]
        self._contested: set[int] = set()
        # The forks that matter only if this access turns out to be contested.
        self._put_off: dict[int, list[_Fork]] = {}
        # What followed each move, for a run that is cut short there.
        self._accesses_after: dict[tuple[int | None, bool], list[int]] = {}

    def take(self) -> _Pending | None:
        while self._pending and not (self.stop_at and self._pending[0][:2] >= self.stop_at[:2]):
            pending = heapq.heappop(self._pending)
            if self.explored.moves.get(pending.last_move, pending.preemptions) >= pending.preemptions:
                return pending
        return None

    def extend(self, played: Scheduler) -> None:
        for access in sorted(played.trace.contested() - self._contested):
            self._contested.add(access)
            for fork in self._put_off.pop(access, ()):
                self._open(fork)
        for index, decision in enumerate(played.decisions):
            move, accesses = (decision.moves[0], decision.preempts), played.accesses_after(decision)
            if accesses is None:
                accesses = self._accesses_after.get(move)
            elif decision.moves[0] is not None:
                self._accesses_after[move] = accesses
            if (cost := played.preemptions + decision.preempts) > self._bound:
                continue
            fork = _Fork((*played.schedule.choices, *(0,) * index), decision.moves, cost)
            if not accesses or not self._contested.isdisjoint(accesses):
                self._open(fork)
            else:
                for access in accesses:
                    self._put_off.setdefault(access, []).append(fork)

    def _open(self, fork: _Fork) -> None:
        if fork.is_open:
            return
        fork.is_open = True
        for option, move in enumerate(fork.moves):
            if option and (move is None or self.explored.moves.get(move, self._bound + 1) > fork.preemptions):
                choices = (*fork.choices_before, option)
                heapq.heappush(self._pending, _Pending(fork.preemptions, len(choices), choices, move))
                if move is not None:
                    self.explored.moves[move] = fork.preemptions


def search(play: Play, bound: int, wants_simplest: bool) -> Searched:
    places: frozenset[str] = frozenset()
    schedules = steps = 0
    frontier = _Frontier(bound)
    simplest = refused = None
    while pending := frontier.take():
        if schedules >= MAX_SCHEDULES or steps >= MAX_STEPS_IN_ALL:
            break
        scheduler = Scheduler(Schedule(places, pending.choices), frontier.explored)
        run, refused = play(scheduler)
        if refused and not wants_simplest:
            return Searched(True, refused)
        schedules, steps, simplest = schedules + 1, steps + run.steps, refused or simplest
        if not (found := run.places.found()) <= places:
            # A new place to switch changes what every choice means.
            places, frontier = places | found, _Frontier(bound)
            continue
        frontier.extend(scheduler)
        if refused:
            # This run may have shown that a simpler schedule, which was put off, matters after all.
            frontier.stop_at = pending
    if simplest and simplest is not refused:
        # Whoever looks into a failure expects it to be the last run.
        play(Scheduler(simplest.schedule, Explored()))
    return Searched(bool(simplest) or not pending, simplest)


def search_ambushes(play: Play, losses: int) -> Searched:
    """Lays an ambush at each place on the first thread's route in turn."""
    places: frozenset[str] = frozenset()
    route: dict[str | None, None] = {None: None}
    tried: set[str | None] = set()
    while untried := [place for place in route if place not in tried]:
        ambush = Ambush(Schedule(places, ambush=untried[0]), losses)
        run, refused = play(ambush)
        if refused:
            return Searched(True, refused)
        route |= dict.fromkeys(ambush.route)
        if not (found := run.places.found()) <= places and ambush.preemptions < losses:
            places |= found
            continue
        # A loop that has outlasted every loss need not show it again at each of its other places.
        tried.update([untried[0], *(place for place, visits in ambush.route.items() if visits > losses)])
    return Searched(True)
