"""The traffic that is played on one setting. Each plan visits one kind of place where limiters break."""

import math
import random
from collections.abc import Sequence
from itertools import pairwise, product

from grader.lab.search.composer import DAY, HORIZON, MILLISECOND, SMALL, Composer
from grader.lab.search.script import Script
from grader.lab.virtual.world import SECOND

# The longer ones overflow a 32-bit count of milliseconds, signed and unsigned.
PAUSES = (0, 25 * DAY, 50 * DAY, 400 * DAY)
LAST_PLACES = 13
# Shares of a period, closer together at its ends.
EBB = (0, 0.0005, 0.02, 0.5, 0.98, 0.9995, 1.0005)


class Plan(Composer):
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
        self._call()
        start = 3 * self._period
        self._move_to(start - 2 * self._near)
        self._drain()
        for before, share in pairwise(EBB):
            if self._move_to(start + self._period * share):
                self._call(calls=math.ceil(self._size * (share - before)) + 3)
        return self._script()

    def light_then_heavy(self) -> Script:
        """One call, and a burst just after its window. It then weighs a hair less than a whole call."""
        self._move_to(self._period / 3)
        self._call()
        self._move_to(self._period + 2 * self._near)
        self._drain()
        return self._script()

    def beside_others(self, others: int) -> Script:
        self._take(2)
        self._drain()
        return self._script()._replace(bystanders=others)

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

    def just_off(self, distance: float) -> Script:
        """Comes back a little before and a little after each threshold. Neither may move the next one."""
        for wait, offset in product((self._gap, self._period, self._period + self._gap), (-distance, distance)):
            self._move_to((self._now // self._period + 3) * self._period)
            start = self._now
            self._drain()
            self._move_to(start + wait + offset)
            self._drain()
            self._around(self._now + self._gap, shares=())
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

    def on_whole_seconds(self, edges: int) -> Script:
        """Empties the limiter on one edge after another. There, no rounding is forgiven."""
        for edge in range(edges):
            self._now = edge * self._period
            self._drain()
            # At a larger size, a weighted count could be on a tie here.
            if self._size == 1:
                self._now += SECOND
                self._call()
        return self._script()._replace(is_exact=True)

    def swelling(self) -> Script:
        """Light traffic that turns heavy, so that a store has to grow after its oldest entries have gone."""
        for share, periods in (0.45, 1.3), (1.15, 2.3):
            self._call(calls=round(self._size * share * periods) + 1, gap=round(self._gap / share))
        return self._script()

    def mixed(self, turns: int, start: int = 0, users: Sequence[str] = ("ann", "ann", "bob")) -> Script:
        self._move_to(start)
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
            for cost in earned + margin, earned - margin, 2 * margin, 1:
                self._take(cost)
        else:
            self._call(calls=earned + 2)
        return self._script()

    def staggered(self) -> Script:
        """Fills the last places with calls that are further and further apart. Each must come back at its own time."""
        last, instants = min(self._size, LAST_PLACES), []
        self._take(self._size - last)
        for number in range(last):
            latest = self._period * (number + 1) / (last + 1)
            self._move_to(min(self._near * (4**number - 1), latest) if number < last - 1 else latest)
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
