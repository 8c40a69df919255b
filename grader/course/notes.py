"""The docstring that opens an answer: why a solution is right, or the feedback that a mistake earns."""

import ast
from pathlib import Path

from grader.course.model import Lesson
from grader.errors import GradeError
from grader.files import read_text, shown


def split_note(lesson: Lesson, answer: Path) -> tuple[str, str]:
    """The note, and the code below it."""
    source = read_text(answer)
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise GradeError(f"{shown(answer)}:{error.lineno}: {error.msg}.") from None
    if not (note := ast.get_docstring(tree)):
        return "", source
    code = "\n".join(source.split("\n")[tree.body[0].end_lineno :]).lstrip("\n")
    paragraphs = (" ".join(paragraph.split()) for paragraph in note.split("\n\n"))
    return lesson.course.fill_in("\n\n".join(paragraphs), answer), code
