"""Errors that are nobody's wrong answer: a wrong call, a broken course, a fault of the grader."""

from collections.abc import Iterable


class GradeError(Exception):
    """Ends the command with exit status 2. Each argument is one problem, with its mend."""

    def __str__(self) -> str:
        return "\n".join(self.args)


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    import difflib

    by_folded = {candidate.lower(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.lower(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    match = nearest(name, known)
    return f" Did you mean `{match}`?" if match else ""
