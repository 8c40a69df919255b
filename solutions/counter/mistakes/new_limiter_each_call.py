"""Your class works, but the program prints `True` three times. Make one `RateLimiter(2)`, and use that same
limiter for all three calls.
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
    for _ in range(3):
        print(RateLimiter(2).try_acquire())
