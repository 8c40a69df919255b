"""Errors that are nobody's wrong answer: a wrong call, a broken course, a fault of the grader."""

import os
from collections.abc import Iterable


class GradeError(Exception):
    """Ends the command with exit status 2. Each argument is one problem, with its mend."""

    def __str__(self) -> str:
        return "\n".join(self.args)


def describe_crash() -> str:
    """For an exception of our own that is being handled."""
    import traceback

    return f"The grader failed; this is not your fault.\n{traceback.format_exc()}"


def own_command() -> str:
    """How this user starts us, for the commands that we suggest."""
    return os.environ.get("GRADE_COMMAND", "grade")


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    import difflib

    def likeness(candidate: str) -> float:
        # A slip of the fingers rarely changes the first letter.
        ours, theirs = name.lower(), candidate.lower()
        return difflib.SequenceMatcher(None, ours[:200], theirs[:200]).ratio() + 0.01 * (ours[:1] == theirs[:1])

    best = max(known, key=likeness, default=None)
    return best if best is not None and likeness(best) >= cutoff else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    match = nearest(name, known)
    return f" Did you mean `{match}`?" if match else ""
