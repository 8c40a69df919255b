"""The student's zip: their code, the files that it imports, and their quiz answers. It holds no scores."""

import ast
import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grader.files import write_whole
from grader.workspace.store import Workspace


def pack(workspace: Workspace, target: Path) -> list[str]:
    lessons = workspace.course.lessons
    code = {workspace.file(lesson) for lesson in lessons if not workspace.is_untouched(lesson)}
    # What grading saw covers imports that no statement spells out.
    for lesson in lessons:
        if (graded := workspace.progress.of(lesson.id).graded) and workspace.file(lesson) in code:
            code |= {workspace.root / name for name in graded.sources if not name.startswith("..")}
    pending = list(code := set(filter(Path.is_file, code)))
    while pending:
        new = set(_imported_files(pending.pop(), workspace.root)) - code
        code, pending = code | new, [*pending, *new]
    files = {str(path.relative_to(workspace.root)): path for path in sorted(code)}
    files |= {path.name: path for path in map(workspace.answers_file, lessons) if path.exists()}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in files.items():
            archive.write(path, name)
    write_whole(target, content.getvalue())
    return list(files)


def _imported_files(file: Path, root: Path) -> Iterator[Path]:
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom) and node.module and not node.level:
                modules = [node.module]
            for top in (module.partition(".")[0] for module in modules):
                yield from filter(Path.is_file, [root / f"{top}.py", *(root / top).rglob("*.py")])
