"""Tells the frames of the subject, which is the code under test, from everyone else's."""

import linecache
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any, NamedTuple

from grader.evidence import Excerpt

# The subject's code is compiled under this prefix, so a message never depends on where the file lies.
PREFIX = "subject:"
# Files that Python's own importer compiled, and that count as the subject's all the same: each path, and its name.
adopted: dict[str, str] = {}
_LIBRARY = __name__.rpartition(".")[0] + "."


class Line(NamedTuple):
    file: str
    number: int

    @property
    def text(self) -> str:
        path = next((path for path, name in adopted.items() if name == self.file), PREFIX + self.file)
        return linecache.getline(path, self.number).strip()

    def __str__(self) -> str:
        return f"line {self.number}"


def is_subject_code(code: CodeType) -> bool:
    return code.co_filename.startswith(PREFIX) or code.co_filename in adopted


class Importer:
    """Base of the import hook that loads the subject. A module that one of these loaded is the subject's."""


def is_subject_module(module: object) -> bool:
    return isinstance(getattr(module, "__loader__", None), Importer) or getattr(module, "__file__", None) in adopted


def line_of(code: CodeType, number: int | None) -> Line:
    return line_in(code.co_filename, number or code.co_firstlineno)


def line_in(path: str, number: int) -> Line:
    return Line(adopted.get(path) or path.removeprefix(PREFIX), number)


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def is_ours(frame: FrameType) -> bool:
    """Whether the frame is one of this library's stand-ins or hooks."""
    return module_of(frame).startswith(_LIBRARY)


def caller(*passing_over: CodeType) -> FrameType:
    """The frame that called into this library."""
    frame = sys._getframe()
    while frame.f_back and (is_ours(frame) or frame.f_code in passing_over):
        frame = frame.f_back
    return frame


def subject_frame(frame: FrameType | None) -> FrameType | None:
    """The innermost frame of the subject's on this stack."""
    while frame and not (file := frame.f_code.co_filename).startswith(PREFIX) and file not in adopted:
        frame = frame.f_back
    return frame


def subject_line(frame: FrameType | None) -> Line | None:
    """The innermost line of the subject's on this stack."""
    frame = subject_frame(frame)
    return line_of(frame.f_code, frame.f_lineno) if frame else None


def innermost_subject_frame(frame: FrameType | None) -> FrameType | None:
    while frame and not is_subject_code(frame.f_code):
        frame = frame.f_back
    return frame


def outermost_subject_frame(frame: FrameType | None) -> FrameType | None:
    outermost = None
    while frame:
        outermost, frame = frame if is_subject_code(frame.f_code) else outermost, frame.f_back
    return outermost


def remember_source(file: str, source: str) -> None:
    lines = [line + "\n" for line in source.split("\n")]
    linecache.cache[PREFIX + file] = (len(source), None, lines, PREFIX + file)


@contextmanager
def keeping_source(file: str) -> Iterator[None]:
    remembered = linecache.cache.get(PREFIX + file)
    try:
        yield
    finally:
        if remembered:
            linecache.cache[PREFIX + file] = remembered


def quote(line: Line, function: str = "") -> Excerpt:
    within = f", in {function}" if function and function != "<module>" else ""
    return Excerpt(f"{line.file}, line {line.number}{within}", (line.text[:200],))


def waiting_tasks(tasks: Iterable[Any]) -> list[Excerpt]:
    """The subject's lines at which these asyncio tasks are suspended."""
    lines = Counter(line for task in tasks if (line := _suspended_line(task.get_coro())))
    return [
        Excerpt(f"{count} {'task waits' if count == 1 else 'tasks wait'} at {line.file}, {line}", (line.text[:200],))
        for line, count in sorted(lines.items())[:3]
    ]


def _suspended_line(coroutine: Any) -> Line | None:
    line = None
    while frame := getattr(coroutine, "cr_frame", None):
        if is_subject_code(frame.f_code):
            line = line_of(frame.f_code, frame.f_lineno)
        coroutine = coroutine.cr_await
    return line
