"""A token bucket kept as one timestamp, which says when to retry."""

import math
import time
from typing import NamedTuple


class Decision(NamedTuple):
    allowed: bool
    remaining: int  # whole tokens left after this call
    retry_after: float  # seconds until the same request would pass


class Gcra:
    def __init__(self, capacity: int, rate: float) -> None:
        # How long does one token take to come back? And all of them?
        # Store the moment when the bucket will be full. It starts full.
        raise NotImplementedError

    def check(self, cost: int = 1) -> Decision:
        # 1. Read a clock that nobody can set, and work out the debt.
        # 2. If the cost fits on top of it, move the timestamp.
        # 3. Say what is left and, if denied, how long to wait.
        raise NotImplementedError
