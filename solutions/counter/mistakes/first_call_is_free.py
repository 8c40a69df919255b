"""With a `max` of 0, your limiter still allows the first call. Check that a permit is left before you hand one
out, even the first.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.left = max
        self.empty = False

    def try_acquire(self) -> bool:
        allowed = not self.empty
        self.left -= 1
        self.empty = self.left <= 0
        return allowed


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
