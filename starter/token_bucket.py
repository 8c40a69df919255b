"""A limiter that allows a burst, and then a steady rate."""

import time


class TokenBucket:
    def __init__(self, capacity: int, refill_rate: float) -> None:
        # Keep the settings. refill_rate is in tokens a second.
        # Start full, and note the time.
        raise NotImplementedError

    def try_acquire(self, cost: int = 1) -> bool:
        """Take `cost` tokens if they are there, and say if they were."""
        # 1. Add what the time since the last refill has earned.
        #    Keep the fractions, and stop at the capacity.
        # 2. Take the whole cost, or nothing.
        raise NotImplementedError
