from time import time


class SlidingWindowCounter:
    def __init__(self, most: int, span: float) -> None:
        self.most, self.span = most, span
        self.counts: dict[int, int] = {}

    def try_acquire(self) -> bool:
        now = time()
        key = int(now // self.span)
        self.counts = {k: n for k, n in self.counts.items() if k >= key - 1}
        used = self.counts.get(key, 0)
        allowed = used < self.most
        self.counts[key] = used + allowed
        return allowed
