"""`try_acquire` gives its caller `None` every time. Hand the answer back with `return`: printing it only puts it
on the screen.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> None:
        self.used += 1
        print(self.used <= self.max)


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        limiter.try_acquire()
