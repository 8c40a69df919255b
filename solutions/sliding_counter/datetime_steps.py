"""Steps through the windows one by one, with datetimes."""

from datetime import UTC, datetime, timedelta


class SlidingWindowCounter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.span = timedelta(seconds=window)
        now = datetime.now(UTC)
        self.ends = now - (now - datetime(1970, 1, 1, tzinfo=UTC)) % self.span + self.span
        self.counts = [0, 0]

    def try_acquire(self) -> bool:
        now = datetime.now(UTC)
        while now >= self.ends:
            self.counts = [self.counts[1], 0]
            self.ends += self.span
        room = self.limit - self.counts[0] * ((self.ends - now) / self.span)
        if self.counts[1] < room:
            self.counts[1] += 1
            return True
        return False
