"""Everything that must be in place before any student code runs."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from grader.student.loader import Loader
from grader.virtual.install import virtual_world
from grader.worker.protocol import Submission


@contextmanager
def session(submission: Submission, real: bool = False, show_commands: bool = False) -> Iterator[Loader]:
    with (
        nullcontext() if real else virtual_world(),
        Loader(submission, virtual=not real).installed() as loader,
    ):
        yield loader
