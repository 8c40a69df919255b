from time import time


class SlidingWindowCounter:
    def __init__(self, most: int, span: float) -> None:
        self.most, self.span = most, span
        self.counts: dict[int, int] = {}

    def try_acquire(self) -> bool:
        now = time()
        key = int(now // self.span)
        self.counts.pop(key - 2, None)
        before, used = self.counts.get(key - 1, 0), self.counts.get(key, 0)
        overlap = (key + 1) * self.span - now
        allowed = before * overlap / self.span + used < self.most
        self.counts[key] = used + allowed
        return allowed
