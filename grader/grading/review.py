"""What follows a failing verdict: the diagnosis, the search for a repair, and with them the final score."""

import ast
import time
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

from msgspec.structs import replace

from grader.course.model import Lesson
from grader.course.quiz import Answer
from grader.errors import GradeError
from grader.grading.diagnosis import Catalogue, catalogue, is_diagnosable, suspects, with_diagnosis
from grader.grading.grade import check_job, digest, grade, source_of
from grader.hosts.keeper import Keeper
from grader.protocol import Sieve, Trial, TrialJob
from grader.result import Check, Result

# The search's budget. The first level has the shortest programs, and the least patient students.
STEPS_IN_FIRST_LEVEL = 42_000
STEPS_LATER = 100_000
STEPS_FOR_A_SECOND_FAULT = 12_000
# Steps bound the search. This many times the wall-clock limit only backs that up, for code that is slow in one step.
PATIENCE = 10
# Parsing warns of such things as "\d" in a string, which are for the student's own Python to tell.
warnings.filterwarnings("ignore", module="<unknown>")


def assess(keeper: Keeper, lesson: Lesson, file: Path, answers: Mapping[str, Answer], diagnose: bool = True) -> Result:
    """Grades a file, and waits for the final score."""
    return reviewed(keeper, lesson, grade(keeper, lesson, file, answers), diagnose)


def reviewed(keeper: Keeper, lesson: Lesson, result: Result, diagnose: bool = True) -> Result:
    return [result, *review(keeper, lesson, result, diagnose)][-1]


def review(keeper: Keeper, lesson: Lesson, result: Result, diagnose: bool = True) -> Iterator[Result]:
    """Yields the result as it stands after each short piece of work, so that a caller can show it or give up."""
    if not result.failures:
        return
    known: Catalogue = catalogue(keeper, lesson) if diagnose and is_diagnosable(result) else []
    yield (result := with_diagnosis(result, known, carry_over=False))
    if not result.undecided and (source := _source_of(result)):
        # Code can be nested too deeply to be edited.
        with suppress(RecursionError):
            runner = _Runner(keeper, lesson, result)
            for further in _with_credit(lesson, source, result, runner):
                yield (result := further)
            if not result.repair and not with_diagnosis(result, known).diagnosis:
                yield from _with_first_fault(source, result, known, runner)
                return
    yield with_diagnosis(result, known)


def _with_credit(lesson: Lesson, source: str, result: Result, runner: "_Runner") -> Iterator[Result]:
    # A pass never needs these.
    from grader.repair.candidates import candidates
    from grader.repair.search import is_stub, search
    from grader.repair.stubs import has_no_logic, stubs

    # A starter may be one edit from right, and that is no work of the student's.
    starter = _python_in(source_of(lesson.starter))
    if ast.dump(ast.parse(source)) != ast.dump(ast.parse(starter)) and not has_no_logic(source):
        budget = STEPS_IN_FIRST_LEVEL if lesson.level == lesson.course.lessons[0].level else STEPS_LATER
        for repair in search(source, candidates(source), result.checks, runner, budget):
            yield replace(result, repair=repair)
            if repair:
                return
    if result.code_score:
        # The file's own stubs may not even load, if it tests itself as it is imported.
        fixed = list(dict.fromkeys([*stubs(source), *stubs(starter)]))
        yield replace(result, is_stub=is_stub(fixed, result.checks, runner))


def _with_first_fault(source: str, result: Result, known: Catalogue, runner: "_Runner") -> Iterator[Result]:
    """Of two faults, one edit may mend the second. What is left then behaves exactly like a known mistake."""
    from grader.repair.candidates import candidates
    from grader.repair.search import survivors

    likely = suspects(result, known)
    theirs = {name for mistake in likely for name, status, _ in mistake.checks if status == "failed"}
    others = [check for check in result.checks if check.id not in theirs and check.kind != "output"]
    if not likely or not any(check.status == "failed" for check in others):
        return
    for survivor in survivors(candidates(source), others, runner, STEPS_FOR_A_SECOND_FAULT):
        if survivor:
            mended = replace(result, checks=runner.checks_of(survivor.source))
            if diagnosis := with_diagnosis(mended, likely, carry_over=False).diagnosis:
                yield replace(result, diagnosis=diagnosis)
                return
        yield result


def _source_of(result: Result) -> str:
    """Nothing, if the file has changed since it was graded."""
    content = source_of(Path(result.file))
    return _python_in(content) if digest(content) == result.sources.get(result.file) else ""


def _python_in(content: bytes) -> str:
    """Nothing, if it cannot be parsed and written out again."""
    try:
        ast.unparse(ast.parse(source := decode_source(content)))
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return ""
    return source


class _Runner:
    """Candidates are the student's code, so they go through the same keeper, and into its sandbox if it has one."""

    def __init__(self, keeper: Keeper, lesson: Lesson, result: Result) -> None:
        self._keeper, self._job = keeper, check_job(lesson, Path(result.file))
        self._count = len(result.checks)
        self._hanging = tuple(check.id for check in result.checks if check.hit_a_limit)
        self._seconds_left = PATIENCE * self._job.limits.wall_seconds

    def screen(self, sources: list[str], sieves: list[Sieve], budget: int, reorders: bool = True) -> list[Trial]:
        if self._seconds_left < 0:
            raise GradeError("Trying small changes to this file took too long, so it has no score. Try again.")
        job, start = self._job, time.monotonic()
        trials = TrialJob(
            job.course,
            job.submission,
            job.limits,
            sources=sources,
            sieves=sieves,
            reorders=reorders,
            budget=budget,
            hanging=self._hanging,
        )
        outcome = self._keeper.run(trials)
        self._seconds_left -= time.monotonic() - start
        return outcome.trials

    def checks_of(self, source: str) -> tuple[Check, ...]:
        return tuple(self._keeper.run(replace(self._job, source=source)).checks)

    def passes(self, source: str) -> bool:
        checks = self._keeper.run(replace(self._job, source=source, stop_at_failure=True)).checks
        return sum(check.status == "passed" for check in checks) == self._count
