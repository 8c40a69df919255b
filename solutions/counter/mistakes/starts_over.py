"""After a denial, your limiter hands out its permits all over again. A quota never resets: a denied call should
leave the count as it is.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> bool:
        if self.used >= self.max:
            self.used = 0
            return False
        self.used += 1
        return True


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
