"""Has a script played, piece by piece, and finds the first answer that rounding does not explain."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from grader.lab.search.rig import Rig
from grader.lab.search.script import Script
from grader.lab.search.transport import Transport
from grader.lab.timelines.answers import TOLERANCE, Crashed, Waited, agree
from grader.lab.timelines.cast import Cast
from grader.lab.timelines.history import Step, Unjudged
from grader.lab.timelines.reference import model_clock, models_of
from grader.lab.virtual.world import SECOND

# In nanoseconds. Handing a call to an event loop may take a microsecond or two, and that is no sleep.
SHORTEST_SLEEP = 10_000


class Trial(NamedTuple):
    """A script, as far as it was judged."""

    script: Script
    answers: list[Any]
    is_wrong: bool = False
    out_of_steps: bool = False


class Model:
    """A reference, which follows the subject through any answer that its `accepts` allows."""

    def __init__(self, reference: Any, call: Step, script: Script) -> None:
        self._reference, self._call, self._setup = reference, call, script.setups[0]
        self.follows = hasattr(reference, "accepts")
        self.accepts: Callable[..., bool] = self._agrees
        if self.follows:
            self.accepts = partial(reference.accepts, **dict(call.keywords)) if call.keywords else reference.accepts

    def answer(self, args: tuple[object, ...]) -> Any:
        try:
            return self._call._replace(args=args).perform(self._reference, self._setup)
        except Unjudged:
            return Unjudged

    def notes(self, args: tuple[object, ...]) -> dict[str, object]:
        describe = getattr(self._reference, "notes", None)
        return dict(describe(*args, **dict(self._call.keywords))) if describe else {}

    def _agrees(self, got: Any, slack: int, *args: object) -> bool:
        if (expected := self.answer(args)) is Unjudged:
            raise Unjudged
        return expected is got or agree(expected, got, max(TOLERANCE, slack / SECOND))


class Referee:
    def __init__(self, rig: Rig, call: Step, shared: bool, slack: int, may_nap: bool) -> None:
        """`slack` is how far the subject's clock may be out, in nanoseconds."""
        self._may_nap = may_nap
        self._rig, self.call, self.shared, self.slack = rig, call, shared, slack

    @contextmanager
    def model(self, script: Script) -> Iterator[Model]:
        with models_of(Cast(script.setups, self.shared)) as models:
            yield Model(models[0], self.call, script)

    def judge(self, script: Script) -> Trial:
        with self.model(script) as model:
            trial = self._first_mismatch(script, model)
        if trial.is_wrong and not (model.follows or script.is_exact) and self._is_tie(trial):
            # The subject and the reference have parted ways, so the rest cannot be judged.
            return trial._replace(is_wrong=False)
        return trial

    def _first_mismatch(self, script: Script, model: Model) -> Trial:
        answers: list[Any] = []
        transport = Transport(self._rig, self.call, script)
        accepts, slack, free_at = model.accepts, 0, transport.making
        usual_slack = 0 if script.is_exact and not free_at else self.slack
        for runs, (given, naps, out_of_steps) in transport.pieces():
            if not self._may_nap and (sleeps := [it for it in naps.items() if it[1] >= SHORTEST_SLEEP]):
                number, nap = min(sleeps)
                given, out_of_steps = [*given[:number], Waited(nap / SECOND)], False
            # A call that naps may read the clock at any point of its nap.
            slack = max(slack, usual_slack + max(naps.values(), default=0))
            remaining = enumerate(given)
            for run in runs:
                for at, args, (number, got) in zip(run.instants(), run.arguments(), remaining, strict=False):
                    model_clock.instant = at if at > free_at else free_at
                    try:
                        is_right = accepts(got, slack, *args)
                    except Unjudged:
                        return Trial(script, answers + given[:number])
                    if not is_right:
                        answers += given[: number + 1]
                        return Trial(script.first(len(answers)), answers, is_wrong=True)
                    if naps:
                        free_at = max(at, free_at) + naps.get(number, 0)
            answers += given
            if out_of_steps:
                return Trial(script, answers, out_of_steps=True)
            if isinstance(given[-1], (Crashed, Waited)):
                return Trial(script.first(len(answers)), answers, is_wrong=True)
        return Trial(script, answers)

    def _is_tie(self, trial: Trial) -> bool:
        """Whether the reference gives the last answer a little earlier or later. After a call that came just before,
        where there is no earlier, the subject must be right a little later."""
        script, got, calls = trial.script, trial.answers[-1], len(trial.answers)
        if calls == 1 or isinstance(got, (Crashed, Waited)):
            return False
        before, last = script.first(calls - 1).runs, script.runs[-1]
        last = last.part(last.calls - 1, last.calls)

        def moved(by: int) -> Script:
            return script._replace(runs=(*before, last._replace(at=max(last.at + by, before[-1].end))))

        if any(self._explains(moved(by), got) for by in (-self.slack, self.slack)):
            return True
        if last.at - before[-1].end > self.slack:
            return False
        with self.model(later := moved(2 * self.slack)) as model:
            return not self._first_mismatch(later, model).is_wrong

    def _explains(self, script: Script, got: Any) -> bool:
        with self.model(script) as model:
            for run in script.runs:
                for model_clock.instant, args in zip(run.instants(), run.arguments(), strict=True):
                    expected = model.answer(args)
        return agree(expected, got, max(TOLERANCE, self.slack / SECOND))
