"""Counts in a local variable."""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.left = max

    def try_acquire(self) -> bool:
        left = self.left
        if left > 0:
            left -= 1
            return True
        return False


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
