"""Has no program at all."""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.left = max

    def try_acquire(self) -> bool:
        self.left -= 1
        return self.left >= 0
