"""The immutable result of grading one lesson, which every report is drawn from."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.evidence import Evidence

Status = Literal["passed", "failed", "skipped", "undecided"]
# Shares of the code's points.
LEAST_WITH_A_REPAIR = 0.5
MOST_WITHOUT_MAIN_POINT = 0.7


class Check(Struct, frozen=True):
    id: str
    name: str
    kind: str
    points: float
    status: Status
    evidence: tuple[Evidence, ...] = ()
    # Equal for two files that fail this check in the same way, however they are written.
    symptom: str = ""
    hidden: bool = False
    # Why it did not pass, as a word for programs. "redis": it needs a real server. "unloadable": the file does not
    # import. "missing": it lacks a name. "tampered": it interfered with the grader. "busy": the machine was too slow.
    reason: str = ""
    # Whether it holds what the lesson is for.
    main_point: bool = False
    # A deep check is skipped, with the reason "deep", while a quick one fails. One of no points is also skipped after
    # another deep one has failed, with the reason "spared", and then costs nothing.
    deep: bool = False

    @property
    def hit_a_limit(self) -> bool:
        return self.symptom in ("cpu", "wall", "memory", "exit")

    @property
    def weight(self) -> float:
        """A check of no points earns nothing, but failing it must still cost something."""
        return self.points or float(self.status != "passed" and self.reason != "spared")


class QuizScore(Struct, frozen=True):
    questions: int
    answered: int
    score: float
    max_score: float
    passed: bool
    credits: dict[str, float]
    # Questions whose stored answer no longer fits, as after a rewording. They are neither right nor wrong.
    outdated: tuple[str, ...] = ()
    # False in a handout, where a quiz is worth nothing and is passed once it is answered.
    marked: bool = True


class Repair(Struct, frozen=True):
    """One small edit with which every check passes."""

    line: int
    # The edit, as lines that start with "- ", "+ " or two spaces. Only the last hint shows it.
    edit: tuple[str, ...]

    @property
    def sentence(self) -> str:
        return f"You are close: one small change at line {self.line} makes every check pass."


class Result(Struct, frozen=True):
    lesson: str
    number: int
    title: str
    file: str
    is_starter: bool
    checks: tuple[Check, ...]
    max_code_score: float
    quiz: QuizScore
    diagnosis: str | None = None
    notes: tuple[str, ...] = ()
    # The digest of each of the student's files that was run, by path.
    sources: dict[str, str] = {}
    reached_for_grader: bool = False
    repair: Repair | None = None
    # Whether each check that it passes is passed by the same file with its logic taken out.
    is_stub: bool = False
    # While the search for a repair goes on, the score may still change.
    provisional: bool = False

    @property
    def passed(self) -> bool:
        return all(check.status == "passed" for check in self.checks)

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.status == "failed"]

    @property
    def undecided(self) -> list[Check]:
        return [check for check in self.checks if check.status == "undecided"]

    @property
    def first_problem(self) -> Check | None:
        return next(iter(self.failures or self.undecided), None)

    @property
    def file_name(self) -> str:
        return Path(self.file).name

    @property
    def hit_a_limit(self) -> bool:
        return any(check.hit_a_limit for check in self.checks)

    @property
    def advice(self) -> list[str]:
        """What to show under the first failure."""
        return [text for text in (self.diagnosis, self.repair and self.repair.sentence) if text]

    def worth(self, check: Check) -> float:
        """The check's part of `max_code_score`."""
        return self.max_code_score * check.weight / (sum(each.weight for each in self.checks) or 1)

    @property
    def code_score(self) -> float | None:
        return None if self.undecided else self._scored()[0]

    @property
    def adjustment(self) -> str:
        """Why the code's score is not the sum of the checks that pass, if it is not."""
        return "" if self.undecided else self._scored()[1]

    def _scored(self) -> tuple[float, str]:
        earned = tenths(sum(self.worth(check) for check in self.checks if check.status == "passed"))
        least, most = (tenths(self.max_code_score * it) for it in (LEAST_WITH_A_REPAIR, MOST_WITHOUT_MAIN_POINT))
        if self.repair and earned < least:
            return least, f"Code that is one small change from passing gets at least {least:g}."
        if self.is_stub and earned and not self.repair:
            return 0, "No points yet: code that always gives the same answer passes these checks too."
        missed = [check for check in self.checks if check.main_point and check.status != "passed"]
        if missed and earned > most:
            named = "" if missed[0].hidden else f': "{missed[0].name}"'
            return most, f"At most {most:g} until the main point of the lesson holds{named}."
        return earned, ""

    @property
    def score(self) -> float | None:
        return None if self.code_score is None else tenths(self.code_score + self.quiz.score)

    @property
    def exit_status(self) -> int:
        return 0 if self.passed else 1 if self.failures else 2


def tenths(score: float) -> float:
    """Halves round up, as they do on paper."""
    return math.floor(score * 10 + 0.5 + 1e-9) / 10


def mean_score(scores: Sequence[float | None]) -> float | None:
    """There is no total while any part has no score."""
    known = [score for score in scores if score is not None]
    return tenths(sum(known) / len(known)) if len(known) == len(scores) else None
