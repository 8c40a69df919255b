"""Picks the next thread as a schedule says, and notes each choice that another schedule could make otherwise."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.lab.races.scenario import Schedule
from grader.lab.races.spinning import Spinning
from grader.lab.races.states import Numbering
from grader.lab.races.trace import Trace
from grader.lab.virtual.tasks import Task
from grader.lab.virtual.world import world


class Redundant(BaseException):
    """Ends a run that has reached a state from which another has already gone on."""


@dataclass
class Explored:
    """What the runs of one search share. A move is a state, and the thread to run in it."""

    numbering: Numbering = field(default_factory=dict)
    # For each move, the fewest preemptions with which it has been reached.
    moves: dict[int | None, int] = field(default_factory=dict)


class Decision(NamedTuple):
    """A moment at which more than one thread could go on. The first of its options was taken."""

    # A move is None where states cannot be compared.
    moves: list[int | None]
    # Whether the first option is the running thread, so that any other is a preemption.
    preempts: bool
    step: int


class _Step(NamedTuple):
    """What runs between one choice of thread and the next."""

    first_access: int
    same_turn: bool


class Scheduler:
    def __init__(self, schedule: Schedule, explored: Explored) -> None:
        self.schedule = schedule
        self.trace, self.spinning = Trace(explored.numbering), Spinning()
        # Only those that come after the schedule's own choices.
        self.decisions: list[Decision] = []
        self.preemptions = 0
        self.was_cut_short = False
        self._explored = explored.moves
        self._choices = list(reversed(schedule.choices))
        self._steps: list[_Step] = []

    def may_switch_at(self, place: str) -> bool:
        return not self.spinning.is_repeating(place)

    def choose(self, ready: list[Task], running: Task | None, offering: bool) -> Task:
        """`running` had the turn, and has not blocked. It keeps the turn unless it is `offering` it."""
        ready = self.spinning.may_run(ready)
        preempts = running in ready
        if running and preempts:
            ready = [running, *(task for task in ready if offering and task is not running)]
        chosen = self._decide(ready, preempts) if len(ready) > 1 else ready[0]
        self._steps.append(_Step(len(self.trace.accesses), preempts if self.was_cut_short else chosen is running))
        self.spinning.had_a_turn(chosen)
        return chosen

    def _decide(self, options: list[Task], preempts: bool) -> Task:
        if self._choices:
            choice = min(self._choices.pop(), len(options) - 1)
            self.preemptions += preempts and choice > 0
            return options[choice]
        moves: list[int | None] = [None] * len(options)
        if not self.spinning.has_yielded:
            states = self.trace.states
            state = states.key()
            moves = [states.number(state, states.of(task), "move") for task in options]
        self.decisions.append(Decision(moves, preempts, len(self._steps)))
        if moves[0] is not None:
            if self._explored.get(moves[0], self.preemptions + 1) <= self.preemptions:
                self.was_cut_short = True
                world.call_off(Redundant())
                return world.main
            self._explored[moves[0]] = self.preemptions
        return options[0]

    def accesses_after(self, decision: Decision) -> list[int] | None:
        """What another option would have to come before, to make a difference. None if this run cannot tell.

        In place of a preemption here, a later one costs the same, so only the next step counts. A free choice is not
        free again until the thread's whole turn is over.
        """
        later = self._steps[decision.step + 1 :]
        end = next((step.first_access for step in later if decision.preempts or not step.same_turn), None)
        if end is None and self.was_cut_short:
            return None
        return self.trace.accesses[self._steps[decision.step].first_access : end]


class Ambush(Scheduler):
    """Lets a rival make one whole call each time that the first thread comes to one place."""

    def __init__(self, schedule: Schedule, most_losses: int) -> None:
        super().__init__(schedule, Explored())
        self.victim: Task | None = None
        self.rival_is_due = False
        # How often the victim came to each place.
        self.route: Counter[str] = Counter()
        self._most_losses = most_losses

    def may_switch_at(self, place: str) -> bool:
        if world.current is not self.victim:
            return False
        self.route[place] += 1
        if place != self.schedule.ambush or self.preemptions >= self._most_losses:
            return False
        self.preemptions += 1
        self.rival_is_due = True
        self.spinning.forget(world.current)
        return True

    def call_off(self) -> None:
        self._most_losses, self.rival_is_due = 0, False

    def choose(self, ready: list[Task], running: Task | None, offering: bool) -> Task:
        ready = self.spinning.may_run(ready)
        chosen = next((task for task in ready if task is not self.victim), ready[0])
        self.spinning.had_a_turn(chosen)
        return chosen
