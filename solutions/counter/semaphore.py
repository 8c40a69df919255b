"""Lets a semaphore do the counting."""

import threading


class RateLimiter:
    def __init__(self, max: int) -> None:
        if max < 0:
            raise ValueError("max must not be negative")
        self._permits = threading.Semaphore(max)

    def try_acquire(self) -> bool:
        return self._permits.acquire(blocking=False)


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
