"""Has a script played, piece by piece. The rig may be in a process that lies, so nothing is taken on trust."""

from collections.abc import Iterator

from grader.lab.failures import Failure
from grader.lab.meter import meter
from grader.lab.search.rig import Rig
from grader.lab.search.script import Played, Run, Script
from grader.lab.timelines.answers import Crashed, Waited, wrong_type
from grader.lab.timelines.history import Step
from grader.lab.timelines.playback import LONGEST_NAP
from grader.lab.timelines.reference import model_clock
from grader.lab.timelines.transcripts import LONGEST_MAKING, SleptWhileMade, require, require_all

# Each piece has the whole allowance of time, so that a long script costs the subject nothing.
CALLS_PER_PIECE = 250


class Transport:
    def __init__(self, rig: Rig, call: Step, script: Script) -> None:
        """Makes the script's objects."""
        self._rig, self._script = rig, script
        meter.renew()
        making = rig.begin(script.setups, call, script.alignment, script.is_large)
        if script.has_forerunners and not (making == 0 and rig.wear_out_forerunners(script.runs[0].args)):
            making = rig.begin(script.setups, call, script.alignment, script.is_large)
        require(script.is_large if making is None else type(making) is int and making >= 0)
        self._is_made = making is not None
        # How long that took, in nanoseconds.
        self.making = making or 0
        if self.making > LONGEST_MAKING:
            raise SleptWhileMade

    def pieces(self, calls: int = CALLS_PER_PIECE) -> Iterator[tuple[tuple[Run, ...], Played]]:
        for runs in self._between_bystanders(calls) if self._script.bystanders else self._script.pieces(calls):
            meter.renew()
            # A model may be running, and the subject must not read its clock.
            model_clock.instant, instant = None, model_clock.instant
            played = self._rig.play(runs) if self._is_made else Played([], {}, True)
            model_clock.instant = instant
            self._check(played, sum(run.calls for run in runs))
            yield runs, played
            if played.out_of_steps or isinstance(played.answers[-1], (Crashed, Waited)):
                return

    def _between_bystanders(self, calls: int) -> Iterator[tuple[Run, ...]]:
        script, (first, *rest) = self._script, self._script.runs
        yield from script._replace(runs=(first,)).pieces(calls)
        for done in range(0, script.bystanders, calls):
            meter.renew()
            model_clock.instant = None
            if self._rig.use_bystanders(first.args, min(script.bystanders - done, calls)) is not True:
                return
        yield from script._replace(runs=tuple(rest)).pieces(calls)

    def _check(self, played: Played, calls: int) -> None:
        require(type(played) is Played and [*map(type, played)] == [list, dict, bool])
        require(all(type(nap) is int and 0 < nap <= LONGEST_NAP for nap in played.naps.values()))
        require(all(type(number) is int and 0 <= number < calls for number in played.naps))
        if played.out_of_steps:
            require(self._script.is_large and len(played.answers) < calls)
        else:
            require_all(played.answers, calls)


def raise_if_stopped(answer: object) -> None:
    """For a run whose answers are not judged one by one."""
    if isinstance(answer, Crashed):
        raise Failure(*answer.failure.evidence, symptom=answer.failure.symptom)
    if isinstance(answer, Waited):
        raise Failure(wrong_type(True, answer) or "", symptom="waited")
