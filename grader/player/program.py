"""Runs a program: the student's own file, or a script such as a demo that drives their code."""

import ast
import io
import linecache
import sys
import threading
import traceback
from types import FrameType, ModuleType
from typing import TextIO

from grader.lab import explain
from grader.lab.failures import Failure, NotPassed
from grader.lab.frames import is_subject_code, module_of
from grader.lab.tracing import prints
from grader.lab.virtual.install import restart
from grader.lab.virtual.world import world
from grader.player.loader import Loader, imported_names
from grader.player.streams import Sink, flood

DEMO = "demo.py"
# Python waits for a program's threads, but one that never ends must not keep the verdict waiting.
THREAD_GRACE_SECONDS = 60
LINE_BUFFERED_CHARACTERS = 20_000


class _Screen(io.TextIOBase):
    """Standard output. When muted, the student's own prints do not show."""

    encoding = "utf-8"

    def __init__(self, screen: TextIO, mute_student: bool, limit: float) -> None:
        self._screen, self._limit = screen, limit
        self._muted = Sink(limit) if mute_student else None
        self._written = 0
        self.buffer = getattr(self._muted or screen, "buffer", None)

    def write(self, text: str) -> int:
        by_student = _is_the_students(sys._getframe())
        if self._muted and by_student:
            return self._muted.write(text)
        if by_student:
            prints.heard(text)
            self._written += len(text)
            if self._written > self._limit and text.strip():
                raise flood(text)
        self._screen.write(text)
        # Line by line, as in a terminal, until there is so much that a flood would hit the CPU limit first.
        if "\n" in text and self._written < LINE_BUFFERED_CHARACTERS:
            self._screen.flush()
        return len(text)

    def flush(self) -> None:
        self._screen.flush()

    def isatty(self) -> bool:
        return self._screen.isatty()

    def fileno(self) -> int:
        return (self._muted or self._screen).fileno()

    def reconfigure(self, **_: object) -> None: ...


def _is_the_students(frame: FrameType | None) -> bool:
    """A finalizer, a timer or a log's listener prints for the student, though none of their lines is on the stack."""
    by_script = False
    while frame:
        if is_subject_code(frame.f_code) or module_of(frame) == "weakref":
            return True
        by_script |= module_of(frame).partition(".")[0] in ("__main__", "lessons")
        frame = frame.f_back
    return not by_script


def run_program(
    loader: Loader, script: str | None, name: str, screen: TextIO, mute_student: bool, output_limit: float
) -> NotPassed | None:
    sys.stdout = _Screen(screen, mute_student and script is not None, output_limit)
    sys.argv = [name]
    try:
        try:
            if script is None:
                _run_own(loader)
            else:
                _run_script(loader, script, name)
        except SystemExit as error:
            if error.code not in (None, 0) or (script is not None and explain.subject_frames(error)):
                raise
        _await_threads(loader)
    except NotPassed as verdict:
        return verdict
    except BaseException as error:
        failure = explain.failure(error)
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == name]
        if not ours or type(failure) is not Failure:
            return failure
        call = f"It happened at line {ours[-1].lineno} of {name}: {ours[-1].line}"
        return Failure(*failure.evidence, call, symptom=failure.symptom)
    finally:
        screen.flush()
    return None


def _run_own(loader: Loader) -> None:
    restart()
    with world.running_top_level():
        loader.run_file("__main__")


def _run_script(loader: Loader, script: str, name: str) -> None:
    tree = ast.parse(script, name)
    linecache.cache[name] = (len(script), None, script.splitlines(keepends=True), name)
    loader.prepare_libraries(imported_names(tree))
    if loader.submission.lesson in imported_names(tree):
        loader.fresh()
    main = sys.modules["__main__"] = ModuleType("__main__")
    exec(compile(tree, name, "exec", dont_inherit=True), vars(main))


def _await_threads(loader: Loader) -> None:
    if not loader.virtual:
        for thread in threading.enumerate():
            if not thread.daemon and thread is not threading.current_thread():
                thread.join()
        return
    awaited = [task for task in world.tasks if task is not world.main and not task.thread.daemon]
    world.wait(lambda: all(task.done for task in awaited), THREAD_GRACE_SECONDS)
