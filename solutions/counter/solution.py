"""The check comes before the count, so a denied call changes nothing and
`used` never passes `max`. With a `max` of 0, the very first check denies.
Both numbers live on `self`, so each limiter has its own.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> bool:
        if self.used >= self.max:
            return False
        self.used += 1
        return True


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
