class RateLimiter:
    """Allows the first `max` calls, and denies all later ones."""

    def __init__(self, max: int) -> None:
        # Step 1: remember the limit, and how many permits are used.
        pass

    def try_acquire(self) -> bool:
        # Step 2: replace the line below. If a permit is left, take it
        # and return True. Otherwise return False.
        raise NotImplementedError


# This part runs when the file is run as a program.
if __name__ == "__main__":
    # Step 3: make a RateLimiter(2), call try_acquire() three times,
    # and print each answer on its own line.
    pass
