"""What the workspace remembers between commands. All of it can be rebuilt by grading again."""

from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct, json

from grader.errors import GradeError
from grader.files import shown

FORMAT = 1
Stored = TypeVar("Stored")


class Graded(Struct):
    passed: bool
    # The share of the code's points that was earned, or None when a check was undecided.
    share: float | None
    # Digests by path within the workspace. When one no longer matches, the grade is stale.
    sources: dict[str, str]


class LessonProgress(Struct, omit_defaults=True):
    starter: str = ""
    graded: Graded | None = None
    hints: int = 0
    card: int = 0


class Progress(Struct):
    format: int
    current: str | None = None
    lessons: dict[str, LessonProgress] = {}

    def of(self, lesson_id: str) -> LessonProgress:
        return self.lessons.setdefault(lesson_id, LessonProgress())


class _Versioned(Struct):
    format: int


def decode_stored(path: Path, content: bytes, shape: type[Stored], known_format: int) -> Stored | None:
    """None means that the file is damaged."""
    try:
        if json.decode(content, type=_Versioned).format > known_format:
            raise GradeError(f"{shown(path)} was written by a newer grader. Upgrade this one.")
        return json.decode(content, type=shape)
    except (ValueError, RecursionError, DecodeError):
        return None
