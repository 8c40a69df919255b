"""Plays a race's calls under one schedule after another, beside the subject, and reports each to its judge."""

import gc
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from grader.evidence import Table
from grader.lab import explain
from grader.lab.races.advice import Adviser
from grader.lab.races.foreign import ForeignCode
from grader.lab.races.instrument import add_switch_points
from grader.lab.races.orders import Span, distinct_instants
from grader.lab.races.picture import draw_schedule
from grader.lab.races.run import MAX_STEPS_OF_A_RUN, Event, Run
from grader.lab.races.scenario import RaceScenario, RaceTranscript, Refused, Searched
from grader.lab.races.scheduler import Ambush, Explored, Redundant, Scheduler
from grader.lab.races.search import search, search_ambushes
from grader.lab.races.spinning import Livelock
from grader.lab.stage import Stage
from grader.lab.timelines.answers import Crashed, format_answer
from grader.lab.timelines.cast import Cast
from grader.lab.timelines.history import Step, format_time
from grader.lab.timelines.playback import Performance
from grader.lab.virtual.tasks import Stuck, Task
from grader.lab.virtual.world import SECOND, nanoseconds, world

# A call that raises after waiting this long for a lock has hit its own safety net, and is not judged.
PATIENCE_SECONDS = 1
LONG_SECONDS = 100_000


class _MetForeignCode(BaseException):
    """The run went through code that was not instrumented, so it shows nothing."""


class Explorer:
    def __init__(self, stage: Stage, scenario: RaceScenario, accepts: Callable[[RaceTranscript], bool]) -> None:
        self._stage, self._scenario, self._accepts = stage, scenario, accepts
        self._cast = Cast(scenario.setups, stage.shared)
        self._file = stage.source.main_file
        self._foreign = ForeignCode(stage.source, enabled=not stage.shared)
        # Of the schedule that is being played.
        self._answers: dict[int, Any] = {}
        self._spans: dict[int, Span] = {}
        self._crashed: Task | None = None

    def search(self) -> Searched:
        with self._foreign as foreign:
            while True:
                try:
                    searched = self._search()
                except _MetForeignCode:
                    continue
                return searched._replace(instrumented=foreign.instrumented, unseen=foreign.unseen)

    def _search(self) -> Searched:
        scenario = self._scenario
        if schedule := scenario.schedule:
            scheduler = Ambush(schedule, scenario.losses) if scenario.losses else Scheduler(schedule, Explored())
            return Searched(True, self._play(scheduler)[1])
        if scenario.losses:
            return search_ambushes(self._play, scenario.losses)
        return search(self._play, scenario.bound, scenario.wants_simplest)

    def _play(self, scheduler: Scheduler) -> tuple[Run, Refused | None]:
        scenario, in_process = self._scenario, not self._stage.shared
        performance = self._stage.begin(scenario.setups, add_switch_points if in_process else None)
        self._foreign.instrument()
        performance.play(scenario.before)
        performance.advance_to(scenario.start)
        run = Run(scheduler, in_process)
        self._answers, self._spans, self._crashed = {}, {}, None
        try:
            self._race(run, performance)
        except Redundant:
            return run, None
        except Stuck as stuck:
            return run, self._stuck(run, stuck)
        ended, later = world.now, []
        if not self._crashed:
            later = performance.play(step._replace(at=step.at + ended / SECOND) for step in scenario.after).answers
        elif scheduler.preemptions and self._lost_patience(run.threads[self._crashed].longest_timeout):
            return run, None
        shown = performance.objects[0] if scenario.shows_object else None
        if self._accepts(RaceTranscript(self._answers, self._spans, ended, later, shown)):
            return run, None
        cause, advice = Adviser(run, self._file).advise()
        return run, Refused(scheduler.schedule, self._picture(run), cause, (advice,))

    def _lost_patience(self, timeout: float) -> bool:
        return min(timeout, sum(self._scenario.jumps)) >= PATIENCE_SECONDS

    def _race(self, run: Run, performance: Performance) -> None:
        first = 0
        for number, steps in enumerate(self._scenario.threads):
            name = f"{'server' if self._stage.shared else 'thread'} {chr(ord('A') + number)}"
            work = partial(self._make_calls, run, performance, first, steps)
            if isinstance(run.scheduler, Ambush) and number:
                run.scheduler.victim = run.racers[0]
                work = partial(self._overtake, run, performance, run.scheduler, steps[0])
            run.racers.append(world.spawn(name, work))
            first += len(steps)
        tasks = list(run.racers)
        if self._scenario.jumps:
            run.clock = world.spawn("the clock", partial(self._pass_time, run))
            tasks.append(run.clock)
        # A finaliser that the collector ran in mid-race would make the same choices give another schedule.
        gc.disable()
        try:
            with self._foreign.watched(), world.directed_by(run):
                world.wait(lambda: all(task.done for task in tasks))
        finally:
            gc.enable()
            if self._foreign.has_met_more():
                raise _MetForeignCode

    def _make_calls(self, run: Run, performance: Performance, first: int, steps: list[Step]) -> None:
        for index, step in enumerate(steps, first):
            if index > first:
                run.switch_point("<next call>")
            if not self._make_call(run, performance, index, step):
                break

    def _overtake(self, run: Run, performance: Performance, ambush: Ambush, step: Step) -> None:
        """Calls whenever the first thread is ambushed. If it never is, calls once afterwards."""
        victim = run.racers[0]
        for index in count(1):
            world.wait(lambda: ambush.rival_is_due or victim.done)
            if (victim.done and index > 1) or not self._make_call(run, performance, index, step):
                break
            ambush.rival_is_due = index % self._scenario.burst > 0
            if run.steps > MAX_STEPS_OF_A_RUN * 3 // 4:
                ambush.call_off()

    def _make_call(self, run: Run, performance: Performance, index: int, step: Step) -> bool:
        """Says whether the thread can go on."""
        run.begin_call(self._label(step))
        began, instant = len(run.events), len(run.instants) - 1
        answer = self._answers[index] = performance.call(step)
        self._spans[index] = Span(began, len(run.events), distinct_instants(run.instants[instant:]))
        run.end_call(format_answer(answer))
        if isinstance(answer, Crashed):
            self._crashed = self._crashed or world.current
        return not isinstance(answer, Crashed)

    def _pass_time(self, run: Run) -> None:
        for number, seconds in enumerate(self._scenario.jumps):
            if number:
                run.switch_point("<next jump>")
            run.jump(
                nanoseconds(seconds), f"{format_time(seconds) if seconds < LONG_SECONDS else 'a long time'} passes"
            )

    def _label(self, step: Step) -> str:
        return self._cast.label(step, name_target=not self._stage.shared)

    def _picture(self, run: Run) -> Table:
        caption, start = self._cast.describe(), self._scenario.start
        if earlier := [step for step in self._scenario.before if not step.action]:
            labels = {self._label(step) for step in earlier}
            what = labels.pop() if len(labels) == 1 else "calls"
            times = " and ".join(dict.fromkeys(format_time(step.at) for step in (earlier[0], earlier[-1])))
            caption += f", after {len(earlier)} x {what} at {times}"
        return draw_schedule(run, caption + (f", now at {format_time(start)}" if start else ""), self._file)

    def _stuck(self, run: Run, stuck: Stuck) -> Refused:
        kind = "Livelock" if isinstance(stuck, Livelock) else "Deadlock"
        if isinstance(run.scheduler, Ambush) and not run.scheduler.rival_is_due and not run.racers[0].done:
            # The rival has only been waiting for its cue.
            del run.racers[1:]
        waits = Adviser(run, self._file).describe_waits()
        for task in run.racers:
            if not task.done:
                run.events.append(Event(task, "refused", explain.waiting_line(task), "(never gets past it)"))
        cause = f"{kind} {run.scheduler.preemptions > 0} {len(waits)}"
        advice = f"{kind}: these calls can never finish.", *waits
        return Refused(run.scheduler.schedule, self._picture(run), cause, advice, is_stuck=True)
