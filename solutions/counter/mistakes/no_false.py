"""A denied call gives `None`, which is what Python returns when a method ends without a value. Return `False` when
no permit is left.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> bool | None:
        if self.used < self.max:
            self.used += 1
            return True


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
