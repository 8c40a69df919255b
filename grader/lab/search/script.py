"""A long history in few words, and what comes back from playing a part of it. Times are in nanoseconds."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, NamedTuple

from grader.lab.timelines.history import Setup


class Run(NamedTuple):
    """The same call, made `calls` times, `gap` apart."""

    at: int
    args: tuple[object, ...]
    calls: int = 1
    gap: int = 0
    on: int = 0
    # With this, each call comes from a new user: its text argument ends in a number that counts up from here.
    first_user: int | None = None

    @property
    def end(self) -> int:
        return self.at + (self.calls - 1) * self.gap

    def instants(self) -> Iterable[int]:
        return range(self.at, self.end + 1, self.gap) if self.gap else repeat(self.at, self.calls)

    def arguments(self) -> Iterable[tuple[object, ...]]:
        if self.first_user is None:
            return repeat(self.args, self.calls)
        numbers = range(self.first_user, self.first_user + self.calls)
        columns = ([f"{it}{n}" for n in numbers] if isinstance(it, str) else repeat(it) for it in self.args)
        return zip(*columns, strict=False)

    def part(self, start: int, stop: int) -> "Run":
        first_user = None if self.first_user is None else self.first_user + start
        return Run(self.at + start * self.gap, self.args, min(stop, self.calls) - start, self.gap, self.on, first_user)


class Script(NamedTuple):
    setups: tuple[Setup, ...]
    runs: tuple[Run, ...]
    # If not 0, every clock reads a whole number of these when the script starts.
    alignment: int = 0
    # Whether it is large enough that right code may be too slow for it.
    is_large: bool = True
    # Whether other objects are made, called once and thrown away first.
    has_forerunners: bool = False
    # How many others are made, called once and thrown away after the first run.
    bystanders: int = 0
    # Whether the answers must be right with no rounding at all.
    is_exact: bool = False

    @property
    def calls(self) -> int:
        return sum(run.calls for run in self.runs)

    @property
    def cost(self) -> int:
        """Its own calls, and those of its bystanders."""
        return self.calls + self.bystanders

    def first(self, calls: int) -> "Script":
        return self._replace(runs=next(self.pieces(calls)))

    def floods(self, calls: int) -> Iterator["Script"]:
        """Each run in turn becomes this many calls: at its own instant, and then spread over the pause before it."""
        before = 0
        for index, run in enumerate(self.runs):
            gap = (run.at - before) // (2 * calls)
            drawn_out = [run._replace(at=before + gap, calls=2 * calls, gap=gap)] if gap else []
            for flood in run._replace(calls=calls, gap=0), *drawn_out:
                yield self._replace(runs=(*self.runs[:index], flood, *self.runs[index + 1 :]), is_large=True)
            before = run.end

    def pieces(self, calls: int) -> Iterator[tuple[Run, ...]]:
        """The runs, in pieces of this many calls."""
        piece: list[Run] = []
        room = calls
        for run in self.runs:
            done = 0
            while done < run.calls:
                piece.append(part := run if run.calls <= room and not done else run.part(done, done + room))
                done, room = done + part.calls, room - part.calls
                if not room:
                    yield tuple(piece)
                    piece, room = [], calls
        if piece:
            yield tuple(piece)


class Played(NamedTuple):
    """One answer for each call, up to the first that crashes, waits or runs out of steps."""

    answers: list[Any]
    # How long a call took, by its number, for the few that took any time.
    naps: dict[int, int]
    out_of_steps: bool
