"""Seeded random traffic, made from the numbers in a subject's source. It finds what takes several steps to set up."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

from grader.lab.search.composer import HORIZON, MILLISECOND, Composer, Setting
from grader.lab.search.edges import scattered_value
from grader.lab.search.itinerary import FILLABLE
from grader.lab.search.ranges import Range
from grader.lab.search.script import Script
from grader.lab.search.settings import FEW, Space
from grader.lab.virtual.world import SECOND

WALKS, STAGES_OF_A_WALK = 120, 4


def walks(space: Space, numbers: Sequence[float]) -> Iterator[Script]:
    rng = random.Random(0)
    for _ in range(WALKS):
        # One number plays every part in a walk, as the parts of one fault tend to share it.
        number = rng.choice([*numbers] or [FEW])
        for setting in space.settings([[_value(span, number, rng)] for span in space.spans]):
            if space.is_quick(setting) or setting.size <= FILLABLE:
                yield Walk(setting, space, number, rng).wander()


def _value(span: Range, number: float, rng: random.Random) -> Any:
    if span.is_text:
        return rng.choice(span.edges)
    own = [it for it in (number, number + 1, 2 * number, 1.5 * number, 1 / number) if span.least <= it <= span.most]
    plain = [*span.edges[:5], scattered_value(span, rng, small=True)]
    return span.nearest(rng.choice(own if own and rng.random() < 0.4 else plain))


class Walk(Composer):
    def __init__(self, setting: Setting, space: Space, number: float, rng: random.Random) -> None:
        super().__init__(setting, space.traffic)
        self._number, self._rng, self._users = number, rng, space.users

    def wander(self) -> Script:
        stages = [self._pause, self._pause, self._drain, self._stream, self._stream, self._probe]
        stages += [self._pass_by] if self._traffic.names else []
        for _ in range(STAGES_OF_A_WALK):
            self._rng.choice(stages)()
        self._probe()
        return self._script()

    def _count(self) -> int:
        """The number as a count of calls, or as a share of the limiter's size."""
        count = self._number if self._number >= 1 else self._size * self._number
        return int(count if count <= FILLABLE else FEW) + self._rng.choice([-1, 0, 1, 2, FEW])

    def _pause(self) -> None:
        unit = self._rng.choice([self._gap, self._period, self._period, SECOND, MILLISECOND])
        times = self._rng.choice([self._number, self._number, abs(1 - self._number), self._rng.uniform(0, 2)])
        self._move_to(self._now + unit * times * self._rng.choice([1, 1.003, 1.37, 2.6]))

    def _stream(self) -> None:
        gaps = self._rng.choice([0, 0, 0.1, 0.5, 0.93, 1.07, 2.3, self._size * 0.6, self._size * 2.4])
        every = self._rng.choice([round(self._gap * gaps / MILLISECOND), 1] if gaps else [0]) * MILLISECOND
        calls = min(self._count(), (HORIZON - self._now) // max(every, 1))
        cost = self._rng.choice([1, 1, self._size, self._size + 1, self._rng.randint(1, self._size + 1)])
        self._call(calls=calls, gap=every, cost=cost)

    def _pass_by(self) -> None:
        self._call(calls=min(self._count(), self._users - 1), name="user", first_user=0)

    def _probe(self) -> None:
        """Takes all that there is, and looks for the moments at which more comes."""
        self._drain()
        emptied = self._now
        edge = (emptied // self._period + 1) * self._period
        for threshold in sorted({emptied + self._gap, edge if self._traffic.aligned else emptied + self._period}):
            self._around(threshold, shares=())
