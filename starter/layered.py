"""Limits for each user, for each address and for everyone, at once."""

import threading
import time

Limit = tuple[int, float]  # (capacity, refill_rate)


class LayeredLimiter:
    def __init__(
        self,
        per_endpoint: dict[str, Limit],
        per_ip: Limit,
        overall: Limit,
    ) -> None:
        # Keep the limits. You also need a place for the buckets, a lock,
        # and a way to tell when a sweep is due.
        raise NotImplementedError

    def try_acquire(self, user: str, ip: str, endpoint: str) -> bool:
        """Take one token from every bucket that applies, or from none."""
        # All of this must be one step to other threads:
        # 1. Now and then, forget the buckets that are full.
        # 2. Find or make this request's buckets, and refill them.
        # 3. Look in all of them before you take from any.
        raise NotImplementedError
