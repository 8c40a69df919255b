import time


class SlidingWindowCounter:
    """Admits about `limit` requests in any `window` seconds."""

    def __init__(self, limit: int, window: float) -> None:
        # Keep the settings, a window number and two counts.
        raise NotImplementedError

    def try_acquire(self) -> bool:
        """Says whether a request may pass now."""
        # 1. Find the window's number, and the fraction of it gone.
        # 2. In a new window, move the counts on. Was a window skipped?
        # 3. Estimate how many passed in the last `window` seconds.
        # 4. Below the limit, count the request and allow it.
        raise NotImplementedError
