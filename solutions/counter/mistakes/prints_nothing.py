"""Your class works, but the program prints nothing. At the bottom of the file, make a `RateLimiter(2)` and `print`
the answers to three calls.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> bool:
        if self.used >= self.max:
            return False
        self.used += 1
        return True


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        limiter.try_acquire()
