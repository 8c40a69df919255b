"""Counts down, and prints without a main guard."""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.left = max

    def try_acquire(self) -> bool:
        if self.left == 0:
            return False
        self.left -= 1
        return True


limiter = RateLimiter(2)
print(limiter.try_acquire())
print(limiter.try_acquire())
print(limiter.try_acquire())
