"""Gives each user a quota that expires at the next edge, with `datetime` and exact fractions."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from fractions import Fraction


@dataclass
class Quota:
    left: int
    expires: Fraction


@dataclass
class FixedWindowLimiter:
    requests: int
    seconds: float
    quotas: dict[str, Quota] = field(default_factory=dict)

    def try_acquire(self, name: str) -> bool:
        now = Fraction(datetime.now(UTC).timestamp())
        if name not in self.quotas or now >= self.quotas[name].expires:
            length = Fraction(str(self.seconds))
            self.quotas[name] = Quota(self.requests, now - now % length + length)
        quota = self.quotas[name]
        if not quota.left:
            return False
        quota.left -= 1
        return True
