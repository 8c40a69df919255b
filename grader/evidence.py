"""What a failure shows: sentences, lines of code, tables and diffs. All of it is plain text."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

MAX_PARTS, MAX_LINES, MAX_COLUMNS, MAX_CHARACTERS = 30, 200, 20, 4000
MAX_CHARACTERS_IN_ALL = 200_000


class Prose(Struct, frozen=True, tag=True):
    text: str


class Excerpt(Struct, frozen=True, tag=True):
    """Lines of code or output, to be shown as they are."""

    caption: str
    lines: tuple[str, ...]


class Table(Struct, frozen=True, tag=True):
    """A heading may have two lines. Neighbours that have the same first line share it."""

    caption: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    marked: tuple[int, ...] = ()
    # Whether a cell that is too wide is cut short, in place of wrapping.
    clipped: bool = False
    # Whether the last column holds remarks on each row, which may go beneath it when there is no room beside it.
    aside: bool = False


class Diff(Struct, frozen=True, tag=True):
    """Each line starts with "- " (expected), "+ " (printed), "? " (a pointer) or two spaces."""

    lines: tuple[str, ...]


Evidence = Prose | Excerpt | Table | Diff


def well_formed(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    """Cut to a size that any page can show. It raises for what could not be drawn at all."""
    data, share = msgspec.to_builtins(list(evidence)[:MAX_PARTS]), 1.0
    while len(ascii(data := _bounded(data, share))) > MAX_CHARACTERS_IN_ALL:
        share /= 2
    parts = msgspec.convert(data, tuple[Evidence, ...])
    for part in parts:
        if isinstance(part, Table) and not (
            0 < len(part.columns) <= MAX_COLUMNS and all(len(row) == len(part.columns) for row in part.rows)
        ):
            raise ValueError(f"each row of a table needs one cell for each of its 1 to {MAX_COLUMNS} columns")
        if isinstance(part, Diff) and not all(part.lines):
            raise ValueError("each line of a diff needs its mark")
    return parts


def _bounded(data: object, share: float) -> object:
    """Each text and each list is cut to this share of its limit."""
    if isinstance(data, str):
        return data[: int(MAX_CHARACTERS * share)].encode(errors="backslashreplace").decode()
    if isinstance(data, dict):
        return {key: _bounded(value, share) for key, value in data.items()}
    if isinstance(data, (list, tuple)):
        return [_bounded(part, share) for part in data[: int(MAX_LINES * share)]]
    return data
