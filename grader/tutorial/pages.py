"""The pages of a lesson, shared by the single commands and the interactive course."""

from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from grader.course.model import Lesson
from grader.course.notes import split_note
from grader.errors import GradeError
from grader.files import read_text, shown
from grader.report.console import Indented, literal, prose
from grader.report.markdown import LessonMarkdown, code


def titled(title: str, *body: RenderableType) -> Group:
    return Group(literal(title, "bold magenta"), Text(), *body)


def task_page(lesson: Lesson, file: Path) -> Group:
    parts: list[RenderableType] = [LessonMarkdown(lesson.text.task), Text()]
    if lesson.expected_output.exists():
        who = "the lesson's demo prints with your code" if (lesson.folder / "demo.py").exists() else "it prints"
        expected = literal(read_text(lesson.expected_output).rstrip())
        parts += [Text(f"Expected output: what {who}", "bold"), Text(), Indented(expected), Text()]
    return titled("Task", *parts, Text.assemble("Your file: ", literal(shown(file), "bold cyan")))


def hints_page(lesson: Lesson, count: int) -> Group:
    hints = lesson.text.hints
    if not hints:
        return Group(Text("This lesson has no hints."))
    parts: list[RenderableType] = []
    for number, hint in enumerate(hints[:count], 1):
        parts += [Text(f"Hint {number} of {len(hints)}", "bold magenta"), LessonMarkdown(hint), Text()]
    return Group(*parts[:-1])


def sample_solution(lesson: Lesson) -> tuple[str, str]:
    """Why it is right, and its code."""
    if not lesson.solution.exists():
        raise GradeError("This course comes without sample solutions.")
    return split_note(lesson, lesson.solution)


def solution_page(lesson: Lesson) -> Group:
    note, source = sample_solution(lesson)
    return titled("Sample solution", Indented(code(source)), Text(), prose(note))
