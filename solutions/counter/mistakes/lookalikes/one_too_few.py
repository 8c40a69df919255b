"""Numbers the tickets from 1, and stops short."""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.tickets = iter(range(1, max))

    def try_acquire(self) -> bool:
        return next(self.tickets, None) is not None


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
