"""Your limiters share one count, so a call on one uses up the permits of another. Keep the count on `self`, not on
the class or in a global.
"""


class RateLimiter:
    used = 0

    def __init__(self, max: int) -> None:
        self.max = max

    def try_acquire(self) -> bool:
        if RateLimiter.used >= self.max:
            return False
        RateLimiter.used += 1
        return True


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
