"""Your limiter allows one call fewer than `max`, so the last permit is never handed out. Check where the count
starts, and whether you count a call before you judge it.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> bool:
        self.used += 1
        return self.used < self.max


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
