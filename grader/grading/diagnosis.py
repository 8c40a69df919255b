"""Finds the known wrong answer that a failing file behaves like."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.course.model import Lesson
from grader.course.notes import split_note
from grader.grading.grade import check_job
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


def behaves_like(worker: Worker, lesson: Lesson, other: Path, telling: tuple[Check, ...]) -> bool:
    outcome = worker.run(check_job(lesson, other, while_like=telling))
    return tuple(replace(check, evidence=()) for check in outcome.checks) == telling


def diagnosed(worker: Worker, lesson: Lesson, result: Result) -> Result:
    # A run that hit a limit shows too little behaviour to be sure of anything, and is slow to match.
    if not result.failures or result.hit_a_limit:
        return result
    telling = telling_checks(result.checks)
    for mistake in lesson.mistakes:
        # `grade verify` proves that no two mistakes behave alike, so the first match is the only one.
        if behaves_like(worker, lesson, mistake, telling):
            return replace(result, diagnosis=split_note(lesson, mistake)[0] or None)
    return result
