"""Your limiters share one count, and making a new limiter resets it for all of them. Keep the count on `self`, not
on the class or in a global.
"""


class RateLimiter:
    used = 0

    def __init__(self, max: int) -> None:
        self.max = max
        RateLimiter.used = 0

    def try_acquire(self) -> bool:
        if RateLimiter.used >= self.max:
            return False
        RateLimiter.used += 1
        return True


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
