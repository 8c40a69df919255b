"""Your limiter answers with the numbers 1 and 0. Return `True` and `False` in their place."""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> int:
        if self.used >= self.max:
            return 0
        self.used += 1
        return 1


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
