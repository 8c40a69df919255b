"""A reference for rates and times that floats and whole milliseconds cannot hold exactly.

Every call on a full bucket leaves a whole number of tokens, so there `remaining` is a tie that no
choice of times avoids. This model accepts whatever a clock that is off by `SLACK` would answer.
"""

import math
from numbers import Number
from typing import Any

from grader.checks import Unjudged
from lessons._shared import models

SLACK = 0.002


class About:
    """Equal to any number from `low` to `high`, and shown as `value`."""

    def __init__(self, value: float, low: float, high: float) -> None:
        self.value, self.low, self.high = value, low, high

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Number) and self.low <= other <= self.high

    def __repr__(self) -> str:
        return f"{self.value:.6g}"


class Gcra(models.Gcra):
    def check(self, cost: int = 1) -> models.Decision:
        blur = SLACK * self.rate
        if abs(self.tokens - cost) <= blur:
            raise Unjudged
        allowed, remaining, wait = super().check(cost)
        return models.Decision(
            allowed,
            About(remaining, math.floor(self.tokens - blur), math.floor(self.tokens + blur)),
            About(wait, wait - SLACK, wait + SLACK) if 0 < wait < math.inf else wait,
        )
