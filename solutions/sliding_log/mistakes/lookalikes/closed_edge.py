from time import time


class SlidingWindowLog:
    def __init__(self, most: int, span: float) -> None:
        self.most, self.span = most, span
        self.expiries: list[float] = []

    def try_acquire(self) -> bool:
        self.expiries = [expiry for expiry in self.expiries if expiry >= time()]
        allowed = len(self.expiries) < self.most
        if allowed:
            self.expiries += [time() + self.span]
        return allowed
