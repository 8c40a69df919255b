"""Finds the known wrong answer that a failing file behaves like."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.course.model import Lesson
from grader.course.notes import split_note
from grader.grading.grade import check_job, digest
from grader.result import Check, Result
from grader.worker.client import Worker


def telling_checks(checks: Sequence[Check]) -> tuple[Check, ...]:
    """The checks that identify a behaviour, failures first, as those rule a candidate out soonest.

    Output counts only when nothing else failed: code with the same fault may still print differently.
    """
    if any(check.status == "failed" and check.kind != "output" for check in checks):
        checks = [check for check in checks if check.kind != "output"]
    ordered = sorted(checks, key=lambda check: check.status != "failed")
    return tuple(replace(check, evidence=()) for check in ordered)


def behaviour(checks: Sequence[Check]) -> str:
    return digest(repr([(check.id, check.status, check.symptom) for check in telling_checks(checks)]).encode())


def catalogue(worker: Worker, lesson: Lesson) -> dict[str, str]:
    """Every mistake's feedback, by behaviour. With it, code can be diagnosed far from the solutions."""
    outcomes = {mistake: worker.run(check_job(lesson, mistake)) for mistake in lesson.mistakes}
    return {behaviour(outcome.checks): split_note(lesson, mistake)[0] for mistake, outcome in outcomes.items()}


def is_diagnosable(result: Result) -> bool:
    # A run that hit a limit shows too little behaviour to be sure of anything.
    return bool(result.failures) and not result.hit_a_limit


class Diagnoser:
    """Tries the mistakes only as far as it must, and remembers what it found."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._known: dict[str, str | None] = {}

    def diagnosed(self, worker: Worker, result: Result) -> Result:
        if not is_diagnosable(result):
            return result
        if (key := behaviour(result.checks)) not in self._known:
            self._known[key] = self._search(worker, telling_checks(result.checks))
        return replace(result, diagnosis=self._known[key])

    def _search(self, worker: Worker, telling: tuple[Check, ...]) -> str | None:
        for mistake in self._lesson.mistakes:
            outcome = worker.run(check_job(self._lesson, mistake, while_like=telling))
            # `grade verify` proves that no two mistakes behave alike, so the first match is the only one.
            if tuple(replace(check, evidence=()) for check in outcome.checks) == telling:
                return split_note(self._lesson, mistake)[0] or None
        return None
