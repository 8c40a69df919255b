"""The `race` fixture: has the same calls played under many schedules, and says how far the search went."""

from collections.abc import Iterable, Sequence

from grader.lab.failures import CannotRun, Failure
from grader.lab.meter import meter
from grader.lab.numbers import counted
from grader.lab.races.judging import Judge, Rule, Rules
from grader.lab.races.scenario import RaceScenario
from grader.lab.stage import Stage
from grader.lab.timelines.answers import TOLERANCE
from grader.lab.timelines.cast import Cast
from grader.lab.timelines.history import History, Setup, Step, as_steps
from grader.lab.timelines.replay import Replay
from grader.lab.timelines.transcripts import require


class Race:
    def __init__(self, stage: Stage, remarks: list[str], shared: bool = False) -> None:
        self._stage, self._remarks, self._shared = stage, remarks, shared
        self._replay = Replay(stage, shared)
        self.schedules = 0
        # The bound of each race so far, and the most losses in a row that any has offered.
        self._bounds: list[int] = []
        self._losses = 0

    def __call__(
        self,
        setups: Setup | Sequence[Setup],
        threads: Sequence[Step | Sequence[Step]],
        *,
        before: Iterable[Step | float] = (),
        at: float | None = None,
        passing: float | Sequence[float] = (),
        after: Iterable[Step | float] = (),
        holds: Rule | None = None,
        bound: int = 2,
        unit: str = "",
        tolerance: float = TOLERANCE,
    ) -> None:
        __tracebackhide__ = True
        jumps = list(passing) if isinstance(passing, Sequence) else [passing]
        scenario = self._scenario(setups, threads, before, at)
        self._bounds.append(bound)
        scenario = scenario._replace(jumps=jumps, after=as_steps(after), bound=bound, shows_object=bool(holds))
        self._search(scenario, Rules(holds, unit, tolerance))

    def losing(
        self,
        setups: Setup | Sequence[Setup],
        call: Step,
        rival: Step | None = None,
        *,
        times: int = 200,
        burst: int = 1,
        before: Iterable[Step | float] = (),
        at: float | None = None,
        after: Iterable[Step | float] = (),
        unit: str = "",
    ) -> None:
        """The rival makes `burst` whole calls whenever `call` comes to one place, up to `times` in a row."""
        __tracebackhide__ = True
        self._losses = max(self._losses, int(times))
        scenario = self._scenario(setups, [call, rival or call], before, at)
        self._search(scenario._replace(losses=int(times), burst=burst, after=as_steps(after)), Rules(unit=unit))

    def _scenario(
        self,
        setups: Setup | Sequence[Setup],
        threads: Sequence[Step | Sequence[Step]],
        before: Iterable[Step | float],
        at: float | None,
    ) -> RaceScenario:
        __tracebackhide__ = True
        calls = [[thread] if isinstance(thread, Step) else list(thread) for thread in threads]
        if self._shared and isinstance(setups, Setup):
            setups = [setups] * len(calls)
            calls = [[step._replace(on=number) for step in thread] for number, thread in enumerate(calls)]
        opening = History(setups, before)
        if opening.steps and opening.setups[0].subject.reference:
            self._replay.traffic([opening])
        return RaceScenario(opening.setups, opening.steps, opening.end if at is None else at, calls, [], (), 0)

    def _search(self, scenario: RaceScenario, rules: Rules) -> None:
        __tracebackhide__ = True
        judge = Judge(scenario, Cast(scenario.setups, self._shared), self._replay, rules)
        meter.renew()
        searched = self._stage.race(scenario._replace(wants_simplest=meter.explains), judge.accepts)
        refused = searched.refused
        if judge.problem or (refused and refused.is_stuck):
            require(refused)
            assert refused
            evidence = (refused.picture, *([] if refused.is_stuck else judge.problem), *refused.advice)
            failure = Failure(*evidence, symptom=(refused.cause, [] if refused.is_stuck else judge.symptom))
            failure.scenario = scenario._replace(schedule=refused.schedule)
            raise failure
        require(judge.schedules == judge.offered > 0)
        if not searched.complete:
            raise CannotRun("schedules")
        self.schedules += judge.schedules
        self._remarks[:] = [self._claim()]

    def _claim(self) -> str:
        bound = min(self._bounds, default=0)
        covered = [f"these calls with up to {counted(bound, 'interruption')}"] if self._bounds else []
        covered += [f"a call that loses up to {self._losses} times in a row"] if self._losses else []
        tried = f"{self.schedules:,} schedules tried, which cover" if self.schedules > 1 else "One schedule covers"
        return f"{tried} {', and '.join(covered)}."
