"""A dataclass that numbers every call. Counting a denial is harmless, as it changes no later answer."""

from dataclasses import dataclass


@dataclass(slots=True)
class RateLimiter:
    permits: int
    calls: int = 0

    def try_acquire(self) -> bool:
        self.calls += 1
        return self.calls <= self.permits


def main() -> None:
    limiter = RateLimiter(permits=2)
    print(*(limiter.try_acquire() for _ in range(3)), sep="\n")


if __name__ == "__main__":
    main()
