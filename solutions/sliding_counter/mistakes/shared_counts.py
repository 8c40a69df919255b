"""Your limiters share their counts, so a call to one uses up the other's limit. Make the counts
anew for each object, in `__init__`.
"""

from time import time


class SlidingWindowCounter:
    counts: dict[int, int] = {}

    def __init__(self, most: int, span: float) -> None:
        self.most, self.span = most, span

    def try_acquire(self) -> bool:
        now = time()
        key = int(now // self.span)
        for old in [k for k in self.counts if k < key - 1]:
            del self.counts[old]
        before, used = self.counts.get(key - 1, 0), self.counts.get(key, 0)
        overlap = (key + 1) * self.span - now
        allowed = before * overlap / self.span + used < self.most
        self.counts[key] = used + allowed
        return allowed
