"""Keeps the yes answers in an iterator, and says no when it runs out."""

from itertools import repeat


class RateLimiter:
    def __init__(self, max: int) -> None:
        self._answers = repeat(True, max)

    def try_acquire(self) -> bool:
        return next(self._answers, False)


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
