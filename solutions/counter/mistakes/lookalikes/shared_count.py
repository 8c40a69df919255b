"""Every limiter appends to the same list."""

granted: list[object] = []


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max

    def try_acquire(self) -> bool:
        if len(granted) < self.max:
            granted.append(self)
            return True
        return False


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
