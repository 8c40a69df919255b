"""The files that go to a player in another process: the student's, and those that the lesson runs beside them."""

import ast
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from grader.player.program import DEMO
from grader.protocol import Submission

DRIVER = "driver.py"


def students_files(submission: Submission) -> dict[str, Path]:
    """By the name that each has in the player's folder."""
    folder, main = os.path.split(submission.file)
    files = {f"{lesson}.py": file for lesson, file in submission.lessons.items()}
    for place, _, names in os.walk(folder):
        for path in (os.path.join(place, name) for name in names if "__pycache__" not in place.split(os.sep)):
            if not os.path.islink(path):
                files.setdefault(os.path.relpath(path, folder), path)
    files[main] = submission.file
    return {name: Path(path) for name, path in files.items() if os.path.isfile(path)}


@cache
def lessons_modules(course: Path, lesson: str) -> dict[str, Path]:
    """The driver, and whatever of the course it or the demo imports, by module name. Never a `checks.py`."""
    folder = course / "lessons" / lesson
    found: dict[str, Path] = {}
    pending = [f"lessons.{lesson}.{Path(DRIVER).stem}", *_imports(folder / DEMO, f"lessons.{lesson}")]
    while pending:
        name = pending.pop()
        stem = course.joinpath(*name.split("."))
        for file in filter(Path.is_file, (stem / "__init__.py", stem.with_suffix(".py"))):
            if name not in found and file.name != "checks.py":
                found[name] = file
                pending += _imports(file, ".".join(file.parent.relative_to(course).parts))
    return found


def _imports(file: Path, package: str) -> Iterator[str]:
    """Every name under `lessons` that the file's imports could mean, packages included."""
    for node in ast.walk(ast.parse(file.read_bytes())) if file.is_file() else ():
        names = [alias.name for alias in node.names] if isinstance(node, (ast.Import, ast.ImportFrom)) else []
        if isinstance(node, ast.ImportFrom):
            start = package.rsplit(".", node.level - 1)[0] if node.level else ""
            names = [".".join(filter(None, (start, node.module, name))) for name in names]
        for parts in (name.split(".") for name in names if name.startswith("lessons.")):
            yield from (".".join(parts[:end]) for end in range(2, len(parts) + 1))
