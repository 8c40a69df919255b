"""Judges the transcript of each schedule.

The usual rule is linearizability: the answers must be those of some one-at-a-time order of the calls.
"""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from grader.evidence import Evidence, Prose
from grader.lab.meter import meter
from grader.lab.races import wording
from grader.lab.races.orders import Order, orders, orders_of_a_loser, with_instants_between
from grader.lab.races.scenario import MAX_SCHEDULES, RaceScenario, RaceTranscript
from grader.lab.timelines.answers import TOLERANCE, Crashed, agree, symptom_of
from grader.lab.timelines.cast import Cast
from grader.lab.timelines.history import History, Step, format_time
from grader.lab.timelines.reference import expected_answers
from grader.lab.timelines.replay import Replay
from grader.lab.timelines.transcripts import require, require_all
from grader.lab.virtual.world import SECOND, nanoseconds

Rule = Callable[[Any, list[list[Any]]], object]
# Beyond this many orders, a failure does not say what they would have answered.
MOST_ORDERS_COMPARED = 300


class Rules(NamedTuple):
    # In place of linearizability.
    holds: Rule | None = None
    # What one call takes, such as a permit.
    unit: str = ""
    tolerance: float = TOLERANCE


class Judge:
    def __init__(self, scenario: RaceScenario, cast: Cast, replay: Replay, rules: Rules) -> None:
        self._scenario, self._cast, self._replay = scenario, cast, replay
        self._holds, self._unit, self._tolerance = rules
        self._calls = scenario.calls + scenario.calls[-1:] * scenario.losses * scenario.burst
        self._orders = orders_of_a_loser if scenario.losses else orders
        self._modelled: dict[object, list[Any]] = {}
        # How many transcripts came in, and how many of them could be judged.
        self.offered = self.schedules = 0
        # Of the last transcript that was refused.
        self.problem: list[Evidence] = []
        self.symptom: list[str] = []

    def accepts(self, transcript: RaceTranscript) -> bool:
        self.offered += 1
        require(self.offered <= 2 * MAX_SCHEDULES)
        meter.renew()
        if problem := self._problem(transcript):
            symptoms = sorted(map(symptom_of, transcript.answers.values()))
            self.problem, self.symptom = problem, sorted(set(symptoms)) if self._scenario.losses else symptoms
        self.schedules += 1
        return not problem

    def _problem(self, transcript: RaceTranscript) -> list[Evidence]:
        for answer in (*transcript.answers.values(), *transcript.later_answers):
            if isinstance(answer, Crashed):
                return list(answer.failure.evidence)
        require_all(transcript.later_answers, len(self._scenario.after))
        if self._holds:
            answers = (transcript.answers[index] for index in range(len(self._calls)))
            by_thread = [[next(answers) for _ in thread] for thread in self._scenario.threads]
            if not self._holds(transcript.first_object, by_thread):
                return [Prose(" ".join((self._holds.__doc__ or "This breaks the rule in the title.").split()))]
            return []
        require(len(self._scenario.calls) <= len(transcript.answers) <= len(self._calls))
        spans = [transcript.spans[index] for index in range(len(transcript.answers))]
        start = nanoseconds(self._scenario.start)
        require(all(start <= instant <= transcript.ended for span in spans for instant in span.instants))
        later = tuple(step._replace(at=step.at + transcript.ended / SECOND) for step in self._scenario.after)
        fitting: Order | None = None
        for candidates in (spans, [with_instants_between(span) for span in spans]):
            for order in self._orders(candidates, lambda order: self._fits(order, transcript, ())):
                fitting = fitting or order
                if self._fits(order, transcript, later):
                    return []
        if fitting is None:
            every = list(islice(self._orders(spans, lambda _: True), MOST_ORDERS_COMPARED))
            return [Prose(self._wrong_answers(transcript, every if len(every) < MOST_ORDERS_COMPARED else []))]
        right = self._model(fitting, later)[len(fitting) :]
        named = (f"{self._cast.label(step, not self._cast.shared)} at {format_time(step.at)}" for step in later)
        calls = ", ".join(dict.fromkeys(named))
        return [Prose(wording.later_damage(calls, transcript.later_answers, right, self._unit))]

    def _wrong_answers(self, transcript: RaceTranscript, every: list[Order]) -> str:
        def call_for_call(order: Order) -> list[Any]:
            by_index = dict(zip((index for index, _ in order), self._model(order, ()), strict=False))
            return [answer for _, answer in sorted(by_index.items())]

        answers = [transcript.answers[index] for index in range(len(transcript.answers))]
        return wording.wrong_answers(answers, [call_for_call(order) for order in every], self._unit)

    def _fits(self, order: Order, transcript: RaceTranscript, later: tuple[Step, ...]) -> bool:
        answers = [transcript.answers[index] for index, _ in order] + (transcript.later_answers if later else [])
        return all(map(partial(agree, tolerance=self._tolerance), self._model(order, later), answers))

    def _model(self, order: Order, later: tuple[Step, ...]) -> list[Any]:
        """The answers when the calls are made one at a time: the reference's, or else the subject's own."""
        key = order, tuple(step.at for step in later)
        if key not in self._modelled:
            before = self._scenario.before
            steps = [*before, *(self._calls[index]._replace(at=at / SECOND) for index, at in order), *later]
            if self._cast.setups[0].subject.reference:
                answers = expected_answers(self._cast, steps)
            else:
                answers = self._replay.play(History(self._cast.setups, steps)).answers
            self._modelled[key] = answers[len(before) :]
        return self._modelled[key]
