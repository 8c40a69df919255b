"""Compares what a call returned with what it should have."""

import math
from numbers import Number
from typing import Any, NamedTuple

from grader.lab.explain import brief
from grader.lab.failures import Failure
from grader.lab.timelines.history import Raises, Unjudged

# A microsecond, plus the precision of a float that holds the wall clock.
TOLERANCE = 2e-6


class Crashed(NamedTuple):
    """The call raised something that its subject does not count as an answer."""

    failure: Failure


class Waited(NamedTuple):
    seconds: float


def _is_number(value: object) -> bool:
    return isinstance(value, Number) and not isinstance(value, (bool, complex))


def agree(expected: Any, got: Any, tolerance: float = TOLERANCE) -> bool:
    if expected is got or expected is Unjudged:
        return True
    if isinstance(expected, Raises) or isinstance(got, Raises):
        return type(expected) is type(got) and expected == got
    if expected is None or isinstance(expected, bool) or isinstance(got, (Crashed, Waited)):
        return False
    if isinstance(expected, float):
        return _is_number(got) and math.isclose(expected, got, rel_tol=0, abs_tol=tolerance)
    if isinstance(expected, int):
        return _is_number(got) and expected == got
    if isinstance(expected, (tuple, list)):
        same_kind = isinstance(got, tuple if isinstance(expected, tuple) else list)
        if not same_kind or _fields(expected) not in (None, _fields(got)) or len(got) != len(expected):
            return False
        return all(agree(ours, theirs, tolerance) for ours, theirs in zip(expected, got, strict=True))
    # Only the expected value has a say, so an answer cannot claim to equal it.
    return not isinstance(expected, type) and expected.__eq__(got) is True


def _fields(value: object) -> tuple[str, ...] | None:
    return getattr(value, "_fields", None)


def format_answer(value: Any, digits: int = 6) -> str:
    if type(value) is bool:
        return str(value)
    if isinstance(value, Crashed):
        return "never returns" if "Stuck" in value.failure.symptom else "an error"
    if isinstance(value, Waited):
        return f"waited {value.seconds:g} s"
    if _is_number(value):
        return f"{round(float(value), digits) + 0:.12g}" if abs(value) < 1e300 else brief(value, 40)
    if isinstance(value, tuple) and len(value) < 10 and not isinstance(value, Raises):
        return f"({', '.join(format_answer(part, digits) for part in value)})"
    return brief(value, 40)


def symptom_of(value: object) -> str:
    return value.failure.symptom if isinstance(value, Crashed) else format_answer(value, digits=4)


def wrong_type(expected: Any, got: Any) -> str | None:
    """Says what is wrong with the type of an answer, when that is the trouble."""
    if isinstance(got, (Crashed, Raises)) or isinstance(expected, Raises):
        return None
    if isinstance(got, Waited):
        return "The call slept. It must answer at once."
    if isinstance(expected, bool) and not isinstance(got, bool):
        forgot = " A function that ends without `return` gives None." if got is None else ""
        return f"The answer must be a real bool, True or False, and yours is {brief(got, 60)}.{forgot}"
    if fields := _fields(expected):
        if not isinstance(got, tuple) or _fields(got) != fields:
            return f"The answer must be a named tuple with the fields {', '.join(fields)}, in that order."
        problems = (wrong_type(ours, theirs) for ours, theirs in zip(expected, got, strict=True))
        named = (f"{name}: {problem}" for name, problem in zip(fields, problems, strict=True) if problem)
        return next(named, f"The fields are ({', '.join(fields)}).")
    return None
