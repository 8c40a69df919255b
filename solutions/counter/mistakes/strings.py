"""Your limiter answers with strings, and even the string "False" counts as true in an `if`. Return the values
`True` and `False`, with no quotes or `str()`.
"""


class RateLimiter:
    def __init__(self, max: int) -> None:
        self.max = max
        self.used = 0

    def try_acquire(self) -> str:
        if self.used >= self.max:
            return "False"
        self.used += 1
        return "True"


if __name__ == "__main__":
    limiter = RateLimiter(2)
    for _ in range(3):
        print(limiter.try_acquire())
