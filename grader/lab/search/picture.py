"""Draws a script that went wrong as a timeline, with a row for each stretch of calls that are alike."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from grader.evidence import Evidence
from grader.lab.search.referee import Model, Referee, Trial
from grader.lab.search.script import Run
from grader.lab.timelines.answers import format_answer
from grader.lab.timelines.cast import Cast
from grader.lab.timelines.history import History, format_time
from grader.lab.timelines.reference import model_clock
from grader.lab.timelines.replay import Replay
from grader.lab.timelines.timeline import MAX_ROWS, REFERENCE, format_answers, format_note, timeline, what_is_wrong
from grader.lab.virtual.clocks import WEEK
from grader.lab.virtual.world import SECOND

MOST_ROWS_OF_A_RUN = 3


def draw_trial(referee: Referee, replay: Replay, trial: Trial) -> list[Evidence]:
    """Every clock starts on a whole week, so a short script that needs no other start is a history like any other.

    Either way, the failing case is the last that is played, which is the one that a debugger shows."""
    script = trial.script
    if script.calls > MAX_ROWS or script.has_forerunners or script.bystanders or WEEK % (script.alignment or 1):
        referee.judge(script)
        return _draw_runs(referee, trial)
    steps = [
        referee.call._replace(at=at / SECOND, args=args, on=run.on)
        for run in script.runs
        for at, args in zip(run.instants(), run.arguments(), strict=True)
    ]
    with referee.model(script) as model:
        _follow(model, script.first(script.calls - 1).runs if steps[1:] else (), trial.answers, referee.slack)
        model_clock.instant = script.runs[-1].end
        expected = [*trial.answers[:-1], model.answer(steps[-1].args)]
    return replay.draw(History(script.setups, steps), expected, trial.answers)


def _follow(model: Model, runs: Sequence[Run], answers: list[Any], slack: int) -> None:
    remaining = iter(answers)
    for run in runs:
        for model_clock.instant, args in zip(run.instants(), run.arguments(), strict=True):
            model.accepts(next(remaining), slack, *args)


def _draw_runs(referee: Referee, trial: Trial) -> list[Evidence]:
    script, rows = trial.script, []
    cast = Cast(script.setups, referee.shared)
    *stretches, (last, (got,)) = _stretches(trial)
    with referee.model(script) as model:

        def row(run: Run) -> dict[str, str]:
            model_clock.instant, args = run.at, next(iter(run.arguments()))
            label = cast.label(referee.call._replace(args=args, on=run.on))
            at = format_time(run.at / SECOND)
            if run.calls > 1:
                label += f" x {run.calls:,}" if run.first_user is None else f" and {run.calls - 1:,} more users"
            if run.calls > 1 and run.gap:
                at += f", then every {format_time(run.gap / SECOND)}"
            notes = {f"{REFERENCE}\n{name}": format_note(it) for name, it in model.notes(args).items()}
            return {"call": label, "at": at} | notes

        for run, answers in stretches:
            shown = {format_answer(answer) for answer in answers[:1000]}
            told = shown.pop() if len(shown) == 1 else "(various)"
            rows.append(row(run) | {"expected": told, "yours": told})
            _follow(model, [run], answers, referee.slack)
        final = row(last)
        expected = model.answer(next(iter(last.arguments())))
    rows.append(final | format_answers(expected, got))
    caption = cast.describe() + (", where a window starts at 0 s" if script.alignment else "")
    if script.has_forerunners:
        caption += ", made after others like it were used and thrown away"
    if script.bystanders:
        caption += f". After the first row, {script.bystanders:,} others like it are made and called once"
    return [timeline(caption, rows), *what_is_wrong(cast, referee.call, expected, got, ())]


def _stretches(trial: Trial) -> Iterator[tuple[Run, list[Any]]]:
    """The last call is a stretch of its own."""
    *runs, last = trial.script.runs
    done = 0
    for run in (*runs, last.part(0, last.calls - 1), last.part(last.calls - 1, last.calls)):
        answers, done = trial.answers[done : done + run.calls], done + run.calls
        lengths = [len(list(group)) for _, group in groupby(answers, format_answer)]
        start = 0
        for length in lengths if len(lengths) <= MOST_ROWS_OF_A_RUN else [run.calls]:
            yield run.part(start, start + length), answers[start : start + length]
            start += length
