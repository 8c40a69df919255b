"""Your limiter never runs out of permits, as if it forgot each call. Keep the count on `self`, and store the new
count before you return `True`.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> bool:
        return self.used < self.max


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
