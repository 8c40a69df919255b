"""Your limiter allows one call more than `max`. Once `max` permits are used, the very next call must be denied:
look at your comparison, and at where the count starts.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> bool:
        if self.used > self.max:
            return False
        self.used += 1
        return True


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
