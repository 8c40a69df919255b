"""Plays scripts on the subject, and stops one that takes too many steps. It runs beside the subject."""

import _tracemalloc
import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

from grader.lab.memory.outside import allocations
from grader.lab.search.probe import UNLIMITED, Branch, Hints, OutOfSteps, Probe, tally
from grader.lab.search.script import Played, Run
from grader.lab.timelines.answers import Crashed, Waited
from grader.lab.timelines.history import Setup, Step
from grader.lab.timelines.playback import LONGEST_NAP, crashed
from grader.lab.virtual.clocks import MONOTONIC_ORIGIN, WALL_ORIGIN
from grader.lab.virtual.world import SECOND, world

if TYPE_CHECKING:
    from grader.lab.stage import Stage

# A script starts with some steps to spare, and each call brings a few more. No one call may take them all.
STEPS_TO_SPARE, STEPS_PER_CALL, MOST_STEPS_OF_A_CALL = 2_000_000, 300, 50_000
MOST_TURNS_AWAITED = 250_000
STEPS_PER_THREAD = 16
# Making an object may take more steps than a call, until a search has used up these.
STEPS_FOR_MAKING = 4_000_000
# Enough that one is sure to land at the address of an earlier one.
FORERUNNERS = 12
# Handing each call to another thread is slow at any size. Once a check has used up these, each script gets a few.
SWITCHES_TO_SPARE, SWITCHES_PER_SCRIPT = 8000, 100
# Work inside libraries is measured now and then, on two calls of a long run, by the functions called and memory used.
SHORTEST_SAMPLED_RUN, STEPS_BETWEEN_SAMPLES = 100, 15_000
PAGE, STEPS_PER_PAGE = 4096, 50


class Rig:
    def __init__(self, stage: "Stage") -> None:
        self._stage, self._probe = stage, Probe()
        self._to_spare, self._for_making = STEPS_TO_SPARE, STEPS_FOR_MAKING
        self._switches_at_first = world.switches
        stage.source.fresh(self._probe)
        # A loop that gives up after so many turns must be seen to do so.
        turns = max((it for it in self._probe.thresholds if it <= MOST_TURNS_AWAITED), default=0)
        self._for_a_call = max(MOST_STEPS_OF_A_CALL, 3 * int(turns))

    def hints(self) -> Hints:
        return self._probe.hints()

    def never_run(self) -> list[Branch]:
        return self._probe.never_run()

    def size(self) -> int:
        """The bytes that the objects of the last script hold."""
        return self._stage.size_of(self._performance.objects)

    def state(self) -> dict[str, str]:
        return self._stage.state_of(self._performance.objects[0])

    def count_allocations(self, counting: bool) -> None:
        (allocations.start if counting else allocations.stop)()

    def allocated(self, slack: int) -> int:
        return allocations.size(slack)

    def begin(self, setups: tuple[Setup, ...], call: Step, alignment: int, is_large: bool) -> int | None:
        """Makes the objects. Returns the time that this took, or None if it took too many steps."""
        self._performance = self._stage.begin(setups, self._probe)
        self._setup, self._subject, self._call = setups[0], setups[0].subject, call
        self._samples: list[int] = []
        self._steps_until_sample = 0
        self._spare = self._to_spare if is_large else UNLIMITED
        self._most = self._for_a_call if is_large else UNLIMITED
        last_switch = max(self._switches_at_first + SWITCHES_TO_SPARE, world.switches + SWITCHES_PER_SCRIPT)
        self._last_switch = last_switch if is_large else math.inf
        self._start = -WALL_ORIGIN % alignment if alignment else 0
        if alignment:
            world.main.machine.monotonic_skew = -(MONOTONIC_ORIGIN + self._start) % alignment
            world.advance_to(self._start)
        tally.steps_left = allowed = self._most + self._for_making // 4
        try:
            self._performance.advance_to(0)
            return world.now - self._start if tally.steps_left >= 0 else None
        finally:
            if is_large:
                self._for_making -= max(allowed - max(tally.steps_left, 0) - self._most, 0)
            tally.steps_left = UNLIMITED

    def wear_out_forerunners(self, args: tuple[object, ...]) -> bool:
        """Calls the object and replaces it, several times. Says whether that went smoothly, and took no time."""
        objects, step = self._performance.objects, self._call._replace(args=args)
        try:
            for _ in range(FORERUNNERS):
                step.perform(objects.pop(0), self._setup)
                objects[0] = self._stage.make(self._setup, 0)
        except Exception:
            return False
        return world.now == self._start

    def use_bystanders(self, args: tuple[object, ...], count: int) -> bool:
        """Makes other objects, and calls each once. Says whether that went smoothly, with no wait or thread."""
        step, before = self._call._replace(args=args), (world.now, len(world.tasks))
        tally.steps_left = MOST_STEPS_OF_A_CALL
        try:
            for _ in range(count):
                step.perform(self._stage.make(self._setup, 0), self._setup)
        except (Exception, OutOfSteps):
            return False
        finally:
            tally.steps_left = UNLIMITED
        return (world.now, len(world.tasks)) == before

    def play(self, runs: tuple[Run, ...]) -> Played:
        answers: list[Any] = []
        naps: dict[int, int] = {}
        try:
            for run in runs:
                if not self._play(run, answers, naps):
                    break
        except BaseException as error:
            if tally.steps_left < 0:
                # Code that is slow on one script is likely to be slow on many.
                self._to_spare //= 2
                return Played(answers, naps, True)
            answers.append(crashed(error))
        finally:
            tally.steps_left = UNLIMITED
        return Played(answers, naps, False)

    def _play(self, run: Run, answers: list[Any], naps: dict[int, int]) -> bool:
        """Says whether the script can go on."""
        if isinstance(target := self._performance.objects[run.on], Crashed):
            answers.append(target)
            return False
        world.move_to(self._stage.machine(run.on))
        method = getattr(target, self._call.method or self._subject.method)
        if self._call.keywords:
            method = partial(method, **dict(self._call.keywords))
        self._spare += STEPS_PER_CALL * run.calls
        start, most, spare, spent = self._start, self._most, self._spare, 0
        for at, args, call in zip(run.instants(), run.arguments(), self._sampling(method, run.calls), strict=False):
            tally.steps_left = most
            if spent > spare or world.switches > self._last_switch:
                tally.steps_left = -1
                raise OutOfSteps
            if len(world.tasks) > 1:
                world.advance_to(at + start)
                spent += STEPS_PER_THREAD * len(world.tasks)
            elif at + start > world.now:
                world.jump(at + start - world.now)
            began = world.now
            try:
                answer = call(*args)
            except Exception as error:
                if not (answer := self._subject.as_answer(error)):
                    raise
            if tally.steps_left < 0:
                raise OutOfSteps
            spent += most - tally.steps_left
            if world.now != began:
                if world.now - began > LONGEST_NAP:
                    answers.append(Waited((world.now - began) / SECOND))
                    return False
                naps[len(answers)] = world.now - began
            answers.append(answer)
        spent = max(spent, min(self._samples, default=0) * run.calls)
        self._spare -= spent
        self._steps_until_sample -= spent
        return True

    def _sampling(self, method: Callable[..., Any], calls: int) -> Iterator[Callable[..., Any]]:
        """What to call, for each call of a run."""
        is_due = calls >= SHORTEST_SAMPLED_RUN and self._steps_until_sample <= 0
        if is_due and not (sys.getprofile() or _tracemalloc.is_tracing()):
            self._steps_until_sample, self._samples = STEPS_BETWEEN_SAMPLES, []
            return chain(repeat(partial(_measured, method, self._samples), 2), repeat(method))
        return repeat(method)


def _measured(method: Callable[..., Any], samples: list[int], *args: object) -> Any:
    """Makes the call, and adds its cost in steps to the samples."""
    events: list[None] = []
    _tracemalloc.start()
    sys.setprofile(lambda *_: events.append(None))
    try:
        return method(*args)
    finally:
        sys.setprofile(None)
        _, used = _tracemalloc.get_traced_memory()
        _tracemalloc.stop()
        samples.append(len(events) + used // PAGE * STEPS_PER_PAGE)
