"""The few moves from which every script is written. Times are in nanoseconds.

A composer knows only the limiter's pace: that it admits about `size` requests in a `period`.
"""

import math
from collections.abc import Sequence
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
# Right code may be slow with more than this many calls, tokens or seconds.
SMALL = 200
# Shares of a wait, by which calls miss its end.
BLURS = (1.5e-8, 1e-6, 2e-3)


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


class Composer:
    def __init__(self, setting: Setting, traffic: Traffic) -> None:
        self._setting, self._traffic, self._costs = setting, traffic, traffic.costs
        self._size = setting.size
        self._period = round(setting.period * SECOND) if math.isfinite(setting.period) else DAY
        self._gap = self._period / max(self._size, 1)
        # Far enough from a threshold that no rounding explains a wrong answer.
        self._near = traffic.slack * 3 // 2 + 10_000
        self._runs: list[Run] = []
        self._now = OFF_TICK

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
