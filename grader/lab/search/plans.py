"""The traffic that is played on one setting. Each plan visits one kind of place where limiters break.

A plan knows only the limiter's pace: that it admits about `size` requests in a `period`. Times are in nanoseconds.
"""

import math
import random
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from grader.lab.search.ranges import Range
from grader.lab.search.script import Run, Script
from grader.lab.timelines.history import Setup
from grader.lab.virtual.world import SECOND

MILLISECOND = SECOND // 1000
DAY = 86_400 * SECOND
HORIZON = 3650 * DAY
# Calls miss whole and half milliseconds, where a clock that is rounded to them could read either way.
OFF_TICK = MILLISECOND // 4
# The longer ones overflow a 32-bit count of milliseconds, signed and unsigned.
PAUSES = (0, 25 * DAY, 50 * DAY, 400 * DAY)
# Right code may be slow with more than this many calls, tokens or seconds.
SMALL = 200
LAST_PLACES = 12
# Shares of a wait, by which calls miss its end.
BLURS = (1.5e-8, 1e-6, 2e-3)
# Shares of a period, closer together at its ends.
EBB = (0, 0.0005, 0.02, 0.5, 0.98, 0.9995, 1.0005)


class Setting(NamedTuple):
    setup: Setup
    size: int
    period: float

    @property
    def gap(self) -> float:
        return self.period / max(self.size, 1)


class Traffic(NamedTuple):
    """What all the plans of one search share."""

    # The arguments of a call. A range of text stands for a user, and a range of numbers for a cost.
    args: tuple[object, ...]
    slack: int
    aligned: bool
    servers: int

    @property
    def costs(self) -> Range | None:
        return next((it for it in self.args if isinstance(it, Range) and not it.is_text), None)

    @property
    def names(self) -> Range | None:
        return next((it for it in self.args if isinstance(it, Range) and it.is_text), None)


class Plan:
    def __init__(self, setting: Setting, traffic: Traffic) -> None:
        self._setting, self._traffic, self._costs = setting, traffic, traffic.costs
        self._size = setting.size
        self._period = round(setting.period * SECOND) if math.isfinite(setting.period) else DAY
        self._gap = self._period / max(self._size, 1)
        # Far enough from a threshold that no rounding explains a wrong answer.
        self._near = traffic.slack * 3 // 2 + 10_000
        self._runs: list[Run] = []
        self._now = OFF_TICK

    def thresholds(self, number: int = 0) -> Script:
        """Empties the limiter, and calls just before and just after the moments at which room comes back."""
        size = self._size
        if self._traffic.aligned:
            self._move_to(self._period / 3)
        if self._costs:
            self._call(cost=size + 1)
        self._drain()
        self._refills(0)
        start = (self._now // self._period + 3) * self._period + PAUSES[number % len(PAUSES)]
        if self._move_to(start - start % self._period + self._period / 3 if self._traffic.aligned else start):
            if self._costs:
                self._call(cost=size + 1)
                self._take(min(size - 1, 1))
                # One short of the largest cost, which a relative tolerance lets through.
                self._take(size if size > 1 else 0)
                self._take(size - 2)
                self._call(cost=2)
            self._drain()
            self._around(self._now + self._gap)
        return self._script()

    def brim(self) -> Script:
        """Fills the limiter once. It suits sizes at which each further round would take long."""
        self._move_to(min(self._period / 3, SECOND) if self._traffic.aligned else 0)
        self._drain()
        for threshold in self._gap, self._period, self._period + self._gap:
            self._around(threshold)
        return self._script()

    def refilled(self) -> Script:
        """Empties the limiter, and closes in on the moment at which all of it is back, or as much as a life allows."""
        self._move_to(min(self._period / 3, SECOND) if self._traffic.aligned else 0)
        self._drain()
        cost = max(min(self._size, int(HORIZON / 2 / self._gap)), 1) if self._costs else 1
        self._around(cost * self._gap if self._costs else self._period, cost, further=3 * cost)
        return self._script()

    def ebb(self) -> Script:
        """Fills a large limiter, and takes what has come back at a few moments of the next period."""
        start = self._period if self._traffic.aligned else 0
        self._move_to(start - 2 * self._near)
        self._drain()
        for before, share in pairwise(EBB):
            if self._move_to(start + self._period * share):
                self._call(calls=math.ceil(self._size * (share - before)) + 3)
        return self._script()

    def start(self) -> Script:
        """A few calls, on a limiter that is too large to fill."""
        self._call(calls=5)
        self._move_to(min(self._period * 1.5, DAY))
        self._call(calls=5)
        return self._script()

    def polling(self, calls: int, every: int = MILLISECOND) -> Script:
        """Asks again and again while there is no room. The room must still come on time."""
        self._drain()
        self._call(calls=calls, gap=every)
        self._refills(0)
        return self._script()

    def sipping(self, calls: int) -> Script:
        """Takes a little many times, and then the rest."""
        self._call(calls=min(calls, self._size), gap=MILLISECOND * 7 // 5)
        self._take(self._size - calls)
        self._refills(0)
        return self._script()

    def topping_up(self, calls: int) -> Script:
        """Takes a little from a vast limiter, and polls for all of it. No small gain may get lost beside the rest."""
        taken = math.ceil(2 * calls * MILLISECOND / self._gap)
        self._take(taken)
        self._call(calls=calls, gap=MILLISECOND, cost=self._size)
        for offset in -calls / 4, calls / 4:
            self._move_to(taken * self._gap + offset * MILLISECOND)
            self._call(cost=self._size)
        return self._script()

    def skipping(self, start: float) -> Script:
        """Fills a window in its last moment, and comes back when the next one has passed unused."""
        edge = (start // self._period + 1) * self._period
        for instant in edge - self._near, edge + self._period + self._near:
            self._move_to(instant)
            self._drain()
        return self._script()

    def steady(self, calls: int, gaps: float) -> Script:
        """A call after every so many gaps, for a long time, and then a burst."""
        every = max(round(self._gap * gaps / MILLISECOND), 1) * MILLISECOND
        self._call(calls=min(calls, HORIZON // every), gap=every, cost=max(round(every / self._gap / gaps), 1))
        self._drain()
        return self._script()

    def returning(self, number: float) -> Script:
        """Comes back after this many periods, seconds and milliseconds, and after just more."""
        self._move_to(self._period / 3 if self._traffic.aligned else 0)
        for unit in self._period, SECOND, MILLISECOND:
            for pause in number * unit, (number + 1) * unit:
                self._drain()
                self._move_to(self._now + pause)
        self._drain()
        return self._script()

    def on_the_edge(self) -> Script:
        """Calls on each millisecond around a threshold. Either answer is right there, but not both at once."""
        self._drain()
        for threshold in self._period, 2 * self._period:
            for offset in range(-2, 3):
                if self._move_to(threshold + offset * MILLISECOND):
                    self._call(calls=2)
            self._move_to(threshold + self._period / 2)
            self._drain()
        return self._script()

    def swelling(self) -> Script:
        """Light traffic that turns heavy, so that a store has to grow after its oldest entries have gone."""
        for share, periods in (0.45, 1.3), (1.15, 2.3):
            self._call(calls=round(self._size * share * periods) + 1, gap=round(self._gap / share))
        return self._script()

    def mixed(self, turns: int, users: Sequence[str] = ("ann", "ann", "bob")) -> Script:
        rng = random.Random(str(self._setting.setup))
        for _ in range(turns):
            pause = rng.choice([self._gap, self._period]) * rng.choice([0.1, 0.5, 1, 1, 2.5]) * rng.uniform(0, 2)
            if self._move_to(self._now + pause):
                cost, calls = rng.choice([1, rng.randint(1, self._size + 1)]), rng.choice([1, 1, 2, self._size + 1])
                self._call(calls=min(calls, 2 if self._costs else SMALL), cost=cost, name=rng.choice(users))
        return self._script()

    def names(self, names: Sequence[str]) -> Script:
        self._move_to(self._period / 3)
        for name in names:
            self._take(self._size, name)
        for name in names:
            self._call(name=name)
        return self._script()

    def crowd(self, users: int, periods: int = 1, name: str = "user") -> Script:
        """A regular uses up everything, a crowd passes by, and nobody may have been forgotten."""
        for period in range(periods):
            self._move_to((period + 1 / 3) * self._period)
            self._drain()
            first = period * users // 2
            self._call(calls=users - 1, name=name, first_user=first)
            self._call()
            for start in {0, users // 2, max(users - 11, 0)}:
                self._call(calls=min(10, users - 1 - start), name=name, first_user=first + start)
        return self._script()

    def light_user(self, users: int) -> Script:
        """One who has made a single call must not be forgotten in a crowd either."""
        self._move_to(self._period / 3)
        self._call()
        self._call(calls=users, name="user", first_user=0)
        self._drain()
        return self._script()

    def far_ends(self, pause: float) -> Script:
        """Empties the limiter, asks for the longest wait, and comes back after a pause for all that it has earned."""
        self._drain()
        if self._costs:
            self._call(cost=self._size)
        self._move_to(pause)
        earned = min(int(self._now / self._gap), self._size) if math.isfinite(self._setting.period) else 0
        if self._costs:
            # Each token may be a nanosecond out.
            margin = math.ceil(2 * (self._near + self._size) / self._gap) + 1
            for cost in earned + margin, earned - margin, 2 * margin:
                self._take(cost)
        else:
            self._call(calls=earned + 2)
        return self._script()

    def staggered(self) -> Script:
        """Fills the last places with calls that are further and further apart. Each must come back at its own time."""
        last, instants = min(self._size, LAST_PLACES), []
        self._take(self._size - last)
        for number in range(last):
            self._move_to(min(self._near * (4**number - 1), self._period * (number + 1) / (last + 1)))
            self._call()
            instants.append(self._now)
        for number, instant in enumerate(instants):
            self._around(instant + self._period, shares=())
            self._take(0 if number else self._size - last)
        return self._script()

    def trickle(self) -> Script:
        """Fills a large limiter call by call, and polls all the while that those calls come back."""
        every = 138 * MILLISECOND
        self._call(calls=self._size + 2, gap=every)
        if self._move_to(min(self._period, HORIZON // 2) + every // 2 - 2 * self._near):
            self._call(calls=SMALL * 2, gap=every // 2)
        return self._script()

    def almost_back(self, users: int) -> Script:
        """A crowd sets off any tidying up just before a regular's room comes back. That is too soon to forget them."""
        self._drain()
        # A billionth of a token may be lost on each call.
        self._move_to(self._period - self._near - self._gap * 1e-8)
        self._call(calls=users, name="user", first_user=0)
        self._call()
        return self._script()

    def long_absence(self, pause: float, users: int) -> Script:
        """A crowd sets off any tidying up while a regular is long gone, but has not yet earned everything back."""
        self._move_to(SECOND)
        self._drain()
        self._move_to(pause)
        self._call(calls=users, name="user", first_user=0)
        self._drain()
        return self._script()

    def _refills(self, emptied: int) -> None:
        size, gap, period = self._size, self._gap, self._period
        self._around(emptied + gap)
        if self._costs:
            taken = 1
            for cost in max(min(size // 2, int(HORIZON / 4 / gap)), 1), size:
                taken += cost
                self._around(emptied + taken * gap, cost, further=2 * cost + taken)
        else:
            self._around(emptied + period)
            self._drain()
            self._around(emptied + period + gap)
            self._around(emptied + 2 * period)
            self._drain()

    def _around(self, threshold: float, cost: int = 1, further: int = 0, shares: Sequence[float] = BLURS) -> None:
        """Closes in on a threshold, and moves away again. Large numbers blur it, so the steps are of several sizes."""
        distances: list[float] = [self._near + further]
        wider = (cost * self._gap * share for share in shares)
        distances += [it for it in wider if it > 2 * distances[0]]
        for offset in (*(-it for it in reversed(distances)), *distances):
            if threshold + offset > self._now and self._move_to(threshold + offset):
                self._call(cost=cost)

    def _move_to(self, instant: float) -> bool:
        if instant < HORIZON:
            self._now = max(self._now, round(instant / MILLISECOND) * MILLISECOND + OFF_TICK)
        return instant < HORIZON

    def _drain(self) -> None:
        self._take(self._size)
        self._call(calls=2)

    def _take(self, amount: int, name: str = "ann") -> None:
        if not self._costs:
            self._call(calls=amount, name=name)
        elif amount > 0:
            self._call(cost=amount, name=name)

    def _call(
        self, calls: int = 1, gap: int = 0, cost: int = 1, name: str = "ann", first_user: int | None = None
    ) -> None:
        if calls > 0:
            args = tuple(
                it if not isinstance(it, Range) else name if it.is_text else max(min(cost, it.most), it.least)
                for it in self._traffic.args
            )
            run = Run(self._now + gap, args, calls, gap, len(self._runs) % self._traffic.servers, first_user)
            self._runs.append(run)
            self._now = run.end

    def _script(self) -> Script:
        alignment = self._period if self._traffic.aligned else 0
        script = Script((self._setting.setup,) * self._traffic.servers, tuple(self._runs), alignment)
        largest = max(script.calls, self._size, self._now / self._gap, self._now / SECOND)
        return script._replace(is_large=largest > SMALL)
