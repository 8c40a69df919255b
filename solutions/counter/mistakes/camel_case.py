"""The checks cannot find a method named `try_acquire`. Spell it just so, and indent it inside the class."""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def tryAcquire(self) -> bool:
        if self.used >= self.max:
            return False
        self.used += 1
        return True


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.tryAcquire())
