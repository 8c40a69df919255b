"""Compares output line by line, ignoring line ends and trailing spaces."""

from itertools import zip_longest

from grader.evidence import Diff, Evidence, Prose

MAX_LINES = 12
MAX_WIDTH = 200


def significant_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.replace("\r\n", "\n").rstrip().split("\n")]


def differences(expected: str, printed: str) -> list[Evidence]:
    wanted, got = significant_lines(expected), significant_lines(printed)
    if wanted == got:
        return []
    if not printed.strip():
        return [Prose("Nothing was printed."), Diff(tuple(f"- {line}" for line in wanted[:MAX_LINES]))]
    import difflib

    # A flood of lines needs no alignment beyond the first screenful of differences.
    got = got[: len(wanted) + MAX_LINES + 1]
    lines: list[str] = []
    for group in difflib.SequenceMatcher(None, wanted, got, autojunk=False).get_grouped_opcodes(2):
        lines += ["  ..."] if lines else []
        for change, start, end, got_start, got_end in group:
            if change == "equal":
                lines += [f"  {line}" for line in wanted[start:end]]
            else:
                for ours, theirs in zip_longest(wanted[start:end], got[got_start:got_end]):
                    lines += _changed(ours, theirs)
    return [Diff(tuple(lines if len(lines) <= MAX_LINES else [*lines[:MAX_LINES], "  ..."]))]


def _changed(ours: str | None, theirs: str | None) -> list[str]:
    lines = [] if ours is None else [f"- {ours}"]
    if theirs is not None:
        lines.append("+ " + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in theirs[:MAX_WIDTH]))
    if ours and theirs:
        column = next(i for i, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b)
        lines.append("? " + " " * min(column, MAX_WIDTH) + "^")
    return lines
