"""A progress bar, drawn on standard error when that is a terminal."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from grader.report.console import make_console

Item = TypeVar("Item")


def tracked(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (description, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=make_console(sys.stderr), transient=True) as progress:
        yield from progress.track(items, total)
