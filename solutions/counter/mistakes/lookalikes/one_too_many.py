"""Counts down past zero."""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.left = max

    def try_acquire(self) -> bool:
        self.left -= 1
        return self.left >= -1


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
