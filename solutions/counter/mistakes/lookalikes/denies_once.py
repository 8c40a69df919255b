"""Goes below zero, which counts as true."""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.left = max

    def try_acquire(self) -> bool:
        allowed = bool(self.left)
        self.left -= 1
        return allowed


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
