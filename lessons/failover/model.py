"""The reference model: which limiters a request should reach. The reply of the last one is the caller's."""

import math

from lessons._shared.redis_errors import EITHER_WAY, is_outage
from lessons._shared.traffic import GRID
from lessons.failover.driver import Request

PRIMARY, FALLBACK, BOTH = ("primary",), ("fallback",), ("primary", "fallback")
# A clock that counts milliseconds is read twice for each cooldown.
SLACK = 0.002


class Breaker:
    def __init__(self, cooldown: float) -> None:
        self.cooldown, self.retry_at = cooldown, -math.inf

    def asks(self, request: Request, chosen: tuple[str, ...] = ()) -> tuple[str, ...]:
        """Where the task leaves a choice, it goes by the limiters that the student's code has `chosen` to ask."""
        is_exact = request.at % GRID == self.retry_at % GRID == self.cooldown % GRID == 0
        is_close = abs(request.at - self.retry_at) < SLACK and not is_exact
        if chosen == FALLBACK if is_close else request.at < self.retry_at:
            return FALLBACK
        if not ("fallback" in chosen if request.primary in EITHER_WAY else is_outage(request.primary)):
            return PRIMARY
        self.retry_at = request.at + request.primary_takes + self.cooldown
        return BOTH
