"""Plays scripts until one fails, and cuts that one down."""

import hashlib
from collections.abc import Iterable, Iterator

from grader.lab.failures import Failure
from grader.lab.meter import meter
from grader.lab.numbers import counted
from grader.lab.search.picture import draw_trial
from grader.lab.search.referee import Referee, Trial
from grader.lab.search.script import Run, Script
from grader.lab.timelines.answers import Crashed, symptom_of
from grader.lab.timelines.replay import Replay
from grader.lab.timelines.shrink import shrink

CALLS_FOR_SHRINKING, CALLS_FOR_SHRINKING_ON_SERVERS = 30_000, 8000


class Tour:
    """Plays scripts until one fails, and keeps count."""

    def __init__(self, referee: Referee, replay: Replay) -> None:
        self._referee, self._replay = referee, replay
        self._played: set[object] = set()
        self._settings: set[str] = set()
        self._calls = self._cut_short = 0

    def play(self, scripts: Iterable[Script], calls: int) -> int:
        """A script is passed over if too few of the calls are left for it. Returns how many are left at the end."""
        __tracebackhide__ = True
        for script in scripts:
            key = repr(script.setups[0][1:]), repr(script.runs), script.has_forerunners, script.bystanders
            if script.cost > calls or key in self._played:
                continue
            self._played.add(key)
            trial = self._referee.judge(script)
            if trial.is_wrong:
                raise self._failure(self._shrunk(trial)) if meter.explains else Failure()
            calls -= len(trial.answers) + script.bystanders
            self._settings.add(key[0])
            self._calls += len(trial.answers)
            self._cut_short += trial.out_of_steps
        return calls

    def remarks(self) -> Iterator[str]:
        yield f"Tried {self._calls:,} calls on {counted(len(self._settings), 'setting')} from the fine print."
        if self._cut_short:
            yield f"Your code takes many steps at large sizes, so {self._cut_short} of the runs ended early."

    def _shrunk(self, trial: Trial) -> Trial:
        best, calls = trial, CALLS_FOR_SHRINKING_ON_SERVERS if self._referee.shared else CALLS_FOR_SHRINKING

        def fails(runs: tuple[Run, ...]) -> bool:
            nonlocal best, calls
            script = trial.script._replace(runs=runs)
            if not runs or (calls := calls - script.cost) < 0:
                return False
            found = self._referee.judge(script)
            alike = found.is_wrong and isinstance(found.answers[-1], Crashed) == isinstance(best.answers[-1], Crashed)
            best = found if alike else best
            return alike

        shrink(trial.script.runs, fails, _shorter)
        return best

    def _failure(self, trial: Trial) -> Failure:
        case = str(trial.script.setups[0]), trial.script.runs, symptom_of(trial.answers[-1])
        symptom = hashlib.sha256(ascii(case).encode()).hexdigest()[:16]
        return Failure(*draw_trial(self._referee, self._replay, trial), symptom=symptom)


def _shorter(runs: tuple[Run, ...]) -> Iterator[tuple[Run, ...]]:
    for index, run in enumerate(runs):
        fewer = run.calls // 2
        while fewer:
            yield (*runs[:index], run.part(0, run.calls - fewer), *runs[index + 1 :])
            fewer //= 2
