class RateLimiter:
    """Allows the first `max` calls to try_acquire, and denies all later ones."""

    def __init__(self, max: int) -> None:
        # Remember the limit, and how many permits have been handed out so far.
        pass

    def try_acquire(self) -> bool:
        # If a permit is left, take it and return True. Otherwise return False.
        raise NotImplementedError


if __name__ == "__main__":
    # Make a RateLimiter(2), and print the answers to three calls, one on each line.
    pass
