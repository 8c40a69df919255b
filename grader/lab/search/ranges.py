"""Reads the ranges of a lesson's inputs from its fine print, so that the task and the checks cannot disagree."""

import math
import re
from typing import Any, NamedTuple

from grader.errors import GradeError, did_you_mean

SECTION = re.compile(r"(?ims)^##[ \t\xa0]+fine[ \xa0]+print[ \t\r]*$(.*?)(?=^##?[ \t\xa0]|\Z)")
BULLET = re.compile(r"(?m)^[-*+][ \t\xa0]+(\S.*(?:\n[ \t\xa0]+(?![-*+]\s)\S.*)*)")
NAMES = re.compile(r"((?:`\w+`(?:,? and |, )?)+|\*\*[\w ]+\*\*): ?(.*)")
NUMBER = r"(\d+\*\*\d{1,3}|\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?(?:/[1-9]\d*(?:,\d{3})*)?)"
# What is only the start of a number, as in 2^40 or 2 million, is refused.
NUMBER += r"(?![\d*/^]|[,. ]\d| (?:thousand|million|billion))"
ASIDE = r"(?: [a-z]+)?(?: \([^)]*\))?"
BETWEEN = re.compile(
    rf"(?i)(?:(a whole number)|any number|a multiple of {NUMBER}) from {NUMBER}{ASIDE} to {NUMBER}{ASIDE}(, or 0\b)?"
)
UP_TO = re.compile(rf"(?i)(any text of )?up to {NUMBER}")
FORMS = (
    "`a whole number from 1 to 10`, `any number from 0.5 to 10`, `a multiple of 0.001 from 0.001 to 60`, "
    "`any text of up to 100 characters` or `up to 100`"
)
# Times the end of a range, this has many digits.
AWKWARD_SHARE = 0.47629933


class Range(NamedTuple):
    """The values that one input may take. For text, `least` and `most` are lengths."""

    name: str
    least: Any
    most: Any
    # Values are multiples of this. It is 0 where any number will do.
    step: float = 1
    or_zero: bool = False
    is_text: bool = False

    def nearest(self, number: float) -> Any:
        number = min(max(number, self.least), self.most)
        if self.step:
            number = round(round(number / self.step) * self.step, 9)
        return int(number) if number == int(number) else number

    @property
    def edges(self) -> list[Any]:
        """Values at which code tends to break, the plainest first."""
        from grader.lab.search.edges import edges_of

        return edges_of(self)

    @property
    def awkward(self) -> Any:
        """A number far out in the range and not round, so that a lost digit shows."""
        return self.nearest(round(self.most * AWKWARD_SHARE, 3))

    def __str__(self) -> str:
        return self.name


class Ranges:
    """Each range is an attribute, named as in the fine print."""

    def __init__(self, ranges: dict[str, Range]) -> None:
        self._ranges = ranges

    def __getattr__(self, name: str) -> Range:
        if name not in self._ranges:
            raise AttributeError(f"the fine print has no range `{name}`.{did_you_mean(name, self._ranges)}")
        return self._ranges[name]

    def most(self, name: str, default: float) -> Any:
        return self._ranges[name].most if name in self._ranges else default


def read_ranges(lesson_text: str, file: str) -> Ranges:
    ranges: dict[str, Range] = {}
    problems = []
    section = SECTION.search(lesson_text)
    for bullet in BULLET.finditer(section[1] if section else ""):
        if section and (named := NAMES.match(" ".join(bullet[1].split()).replace(":**", "**:", 1))):
            line = lesson_text.count("\n", 0, section.start(1) + bullet.start()) + 1
            for name in re.findall(r"`(\w+)`", named[1]) or [named[1].strip("*").lower().replace(" ", "_")]:
                try:
                    if name in ranges:
                        raise ValueError(f"`{name}` is given twice. Remove one.")
                    ranges[name] = _read_range(name, named[2])
                except ValueError as error:
                    problems.append(f"{file}:{line}: {error}")
    if problems:
        raise GradeError(*problems)
    return Ranges(ranges)


def _read_range(name: str, text: str) -> Range:
    if found := UP_TO.match(text):
        most = _read_number(found[2])
        whole = isinstance(most, int)
        return Range(name, int(whole and most > 0 and not found[1]), most, int(whole), is_text=bool(found[1]))
    if not (found := BETWEEN.match(text)):
        raise ValueError(f"the range of `{name}` cannot be read. Start it like {FORMS}.")
    step = 1 if found[1] else _read_number(found[2] or "0")
    least, most = _read_number(found[3]), _read_number(found[4])
    if least > most:
        raise ValueError(f"the range of `{name}` is empty. Put its smaller end first.")
    if step and not all(math.isclose(end / step, round(end / step)) for end in (least, most)):
        raise ValueError(f"the range of `{name}` must start and end on a multiple of {step:g}.")
    return Range(name, least, most, step, or_zero=bool(found[5]))


def _read_number(text: str) -> Any:
    base, _, power = text.replace(",", "").partition("**")
    above, _, below = base.partition("/")
    number = int(base) ** int(power) if power else float(above) / int(below or 1)
    if number > 1e30:
        raise ValueError(f"{text} is too large to search. The limit is 1e30.")
    return int(number) if number == int(number) else number
