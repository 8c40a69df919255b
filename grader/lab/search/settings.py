"""Makes settings from a setup that has ranges in place of arguments, and picks among them."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

from grader.lab.search.composer import Setting, Traffic
from grader.lab.search.plans import Plan
from grader.lab.search.ranges import Range
from grader.lab.timelines.history import Setup

# Takes a setup's arguments. Returns how many requests it admits at once, and the seconds in which they come back.
Pace = Callable[..., tuple[int, float]]

# A limiter of up to this size is quick to fill again and again.
FEW = 12


class Space:
    """All the settings that one search may try."""

    def __init__(self, setup: Setup, pace: Pace, traffic: Traffic, users: int) -> None:
        self._setup, self._pace, self.traffic, self.users = setup, pace, traffic, users
        # Settings that admit a request more often than this are left out, and so are those with a longer period.
        self.finest_gap, self.longest_period = 0.0, math.inf
        self.spans = [it for it in (*setup.args, *dict(setup.keywords).values()) if isinstance(it, Range)]

    def plan(self, setting: Setting) -> Plan:
        return Plan(setting, self.traffic)

    def is_quick(self, setting: Setting) -> bool:
        return bool(self.traffic.costs) or setting.size <= FEW

    def edges(self) -> list[Setting]:
        return self.settings([span.edges for span in self.spans])

    def having(self, index: int, value: Any, partners: int | None = None) -> list[Setting]:
        """One argument has this value, and the others are at their edges, or at the first few of them."""
        return self.settings([[value] if at == index else it.edges[:partners] for at, it in enumerate(self.spans)])

    def settings(self, choices: Sequence[Sequence[Any]]) -> list[Setting]:
        """Every way to take one of each argument's choices."""
        settings = map(self.setting, product(*choices))
        return [it for it in settings if it.gap >= self.finest_gap and it.period <= self.longest_period]

    def setting(self, values: Sequence[Any]) -> Setting:
        setup = self._filled(values)
        return Setting(setup, *self._pace(*setup.args, **dict(setup.keywords)))

    def paired(self, settings: list[Setting]) -> list[Setting]:
        """Each value of each argument with a few values of the others, and all the extremes together."""
        edges = [span.edges for span in self.spans]
        wanted: list[Any] = []
        for index, values in enumerate(edges):
            for number, value in enumerate(values):
                for turn in 0, number + 1:
                    wanted.append([value if at == index else it[turn % len(it)] for at, it in enumerate(edges)])
        wanted += product(*((span.least, span.most) for span in self.spans))
        chosen = {(setup.args, setup.keywords) for setup in map(self._filled, wanted)}
        return [it for it in settings if (it.setup.args, it.setup.keywords) in chosen]

    def _filled(self, values: Sequence[Any]) -> Setup:
        setup, given = self._setup, iter(values)
        args = tuple(next(given) if isinstance(it, Range) else it for it in setup.args)
        keywords = tuple((name, next(given) if isinstance(it, Range) else it) for name, it in setup.keywords)
        return Setup(setup.subject, args, 0, keywords, setup.maker, setup.label)


def roomy(settings: list[Setting]) -> Setting:
    """One that is full after the fewest calls, and stays so for a while."""
    least = min(max(it.size, 1) for it in settings)
    return spread([it for it in settings if max(it.size, 1) == least], (10,))[0]


def spread(settings: list[Setting], gaps: Iterable[float]) -> list[Setting]:
    """For each gap, the first of the settings that come closest to it."""
    if not settings:
        return []
    nearest = (min(settings, key=lambda it: round(abs(math.log(it.gap / gap)), 0)) for gap in gaps)
    return list({id(it): it for it in nearest}.values())


def refilling(settings: list[Setting]) -> list[Setting]:
    return [it for it in settings if math.isfinite(it.period)]


def largest(settings: list[Setting]) -> list[Setting]:
    most = max((it.size for it in settings), default=0)
    return [it for it in settings if it.size == most]


def smallest(settings: list[Setting]) -> list[Setting]:
    least = min((it.size for it in settings), default=0)
    return [it for it in settings if it.size == least]
