"""Your limiter denies one call, and then allows all the later ones, as if the count had slipped past the limit.
Deny every call from the limit on, not only the one that hits it exactly.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> bool:
        self.used += 1
        return self.used != self.max + 1


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
