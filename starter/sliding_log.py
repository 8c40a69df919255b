import time
from collections import deque


class SlidingWindowLog:
    """Admits at most `limit` requests in any `window` seconds."""

    def __init__(self, limit: int, window: float) -> None:
        # Keep the settings, and start an empty log of request times.
        raise NotImplementedError

    def try_acquire(self) -> bool:
        """Says whether a request may pass now."""
        # 1. Read the clock, and forget the entries that no longer count.
        # 2. Deny the request if the log is still full.
        # 3. Otherwise log its time, and allow it.
        raise NotImplementedError
