"""Your limiter allows two calls, whatever `max` is. Store the `max` that `__init__` is given, and compare with that."""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = 2
        self.used = 0

    def try_acquire(self) -> bool:
        if self.used >= self.max:
            return False
        self.used += 1
        return True


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
