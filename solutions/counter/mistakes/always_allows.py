"""Your limiter allows every call, even with a `max` of 0. Compare the count with `max`, and return `False` when no
permit is left.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> bool:
        self.used += 1
        return True


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
