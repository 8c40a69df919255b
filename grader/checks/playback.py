"""Plays a history on the student's code, or on the reference, and records the answers."""

from typing import Any, NamedTuple

from grader.checks.answers import Raised, Waited
from grader.checks.history import History, Setup, Step, Unjudged
from grader.checks.stage import Stage, attempt, invoke
from grader.virtual.world import SECOND, nanoseconds, world

# A nap this short, such as one put in to provoke a race, is not waiting for permission.
LONGEST_NAP = SECOND // 20


class Recording(NamedTuple):
    answers: list[Any]
    # When each step really began, in nanoseconds.
    instants: list[int]


def play_student(stage: Stage, history: History) -> Recording:
    stage.open(len(history.setups))
    unmade = sorted(enumerate(history.setups), key=lambda pair: pair[1].at)
    objects: dict[int, Any] = {}
    recording = Recording([], [])
    for step in history.steps:
        while unmade and unmade[0][1].at <= step.at:
            number, setup = unmade.pop(0)
            world.advance_to(nanoseconds(setup.at))
            world.main.machine = stage.machine(number)
            objects[number] = attempt(stage.make, setup, number)
        world.advance_to(nanoseconds(step.at))
        began = world.now
        if step.action:
            step.action()
            answer = None
        elif isinstance(answer := objects[step.on], Raised):
            pass
        else:
            world.main.machine = stage.machine(step.on)
            answer = attempt(invoke, objects[step.on], step.method_of(history.setups[step.on]), step.args)
            if world.now - began > LONGEST_NAP and not isinstance(answer, Raised):
                answer = Waited((world.now - began) / SECOND)
        recording.answers.append(answer)
        recording.instants.append(began)
        if isinstance(answer, (Raised, Waited)):
            break
    return recording


class Reference:
    """The models of a history's objects."""

    def __init__(self, setups: tuple[Setup, ...], shared: bool) -> None:
        world.reset()
        self._setups, self._shared = setups, shared
        self._models = []
        for setup in setups[:1] if shared else setups:
            world.now = nanoseconds(setup.at)
            assert setup.subject.reference
            self._models.append(setup.make(setup.subject.reference))

    def notes(self, step: Step, instant: int) -> dict[str, object]:
        """What the model says of its state just before the step, for the timeline's extra columns."""
        model = self._model(step, instant)
        return dict(model.notes(*step.args)) if hasattr(model, "notes") and not step.action else {}

    def answer(self, step: Step, instant: int) -> Any:
        if step.action:
            return None
        try:
            return invoke(self._model(step, instant), step.method_of(self._setups[step.on]), step.args)
        except Unjudged:
            return Unjudged

    def _model(self, step: Step, instant: int) -> Any:
        world.now = instant
        return self._models[0 if self._shared else step.on]
