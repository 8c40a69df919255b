"""Keeps datetimes under a lock, and prunes only when the log looks full."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from threading import Lock


@dataclass
class SlidingWindowLog:
    limit: int
    window: float
    expiries: list[datetime] = field(default_factory=list)
    lock: Lock = field(default_factory=Lock)

    def __post_init__(self) -> None:
        if self.limit < 1 or self.window <= 0:
            raise ValueError("limit and window must be positive")

    def try_acquire(self) -> bool:
        with self.lock:
            now = datetime.now(UTC)
            if len(self.expiries) == self.limit:
                self.expiries = [expiry for expiry in self.expiries if expiry > now]
            if len(self.expiries) == self.limit:
                return False
            self.expiries.append(now + timedelta(seconds=self.window))
            return True
