"""Your answers are the wrong way round. `True` means that the call got a permit, and `False` that none was left."""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> bool:
        self.used += 1
        return self.used > self.max


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
