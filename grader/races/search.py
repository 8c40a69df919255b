"""Tries schedules in order of fewest preemptions, so that the first one to fail is the simplest."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.races.run import Run
from grader.verdicts import Undecided

MAX_SCHEDULES = 20_000
MAX_STEPS = 4_000_000

# Plays the choices, switching only at the given places. Returns the run, and what went wrong in it.
Play = Callable[[Sequence[int], set[object] | None], tuple[Run, BaseException | None]]


class Searched(NamedTuple):
    schedules: int
    failure: BaseException | None


def search(play: Play, bound: int, prune: bool = True) -> Searched:
    places: set[object] | None = set() if prune else None
    schedules = steps = 0
    pending = _first_schedule(bound)
    while waiting := [preemptions for preemptions, queue in enumerate(pending) if queue]:
        preemptions = waiting[0]
        choices = pending[preemptions].popleft()
        run, failure = play(choices, places)
        schedules, steps = schedules + 1, steps + run.steps
        if places is not None and not (found := run.places_found) <= places:
            # A new place to switch changes what every choice means.
            places |= found
            pending = _first_schedule(bound)
            continue
        if failure:
            return Searched(schedules, failure)
        if schedules >= MAX_SCHEDULES or steps >= MAX_STEPS:
            raise Undecided(
                f"No race in {schedules:,} schedules, but the search could not finish. "
                "Code that shares less outside its locks has fewer schedules."
            )
        for index in range(len(choices), len(run.decisions)):
            options, preempts = run.decisions[index]
            if preemptions + preempts <= bound:
                defaults = (0,) * (index - len(choices))
                pending[preemptions + preempts].extend((*choices, *defaults, other) for other in range(1, options))
    return Searched(schedules, None)


def _first_schedule(bound: int) -> list[deque[tuple[int, ...]]]:
    return [deque([()]), *(deque() for _ in range(bound))]
