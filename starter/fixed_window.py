import time


class FixedWindowLimiter:
    """Allows each user `limit` requests in each window of the clock."""

    def __init__(self, limit: int, window: float) -> None:
        # Remember the settings. You also need somewhere to keep a
        # window number and a count for each user.
        pass

    def try_acquire(self, user: str) -> bool:
        # 1. Find the current window's number, from time.monotonic().
        # 2. Look up the user's count. Is it from this window?
        # 3. If a permit is left, take it and return True.
        #    Otherwise return False.
        raise NotImplementedError
