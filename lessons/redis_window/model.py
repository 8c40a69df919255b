"""The reference model: what all the servers together should answer."""

from grader.checks import Unjudged
from grader.demo import now


class FirstRequestWindow:
    """One user's window, which opens at their first request."""

    def __init__(self, limit: int, window: int) -> None:
        self.limit, self.window = limit, window
        self.ends, self.used = -1.0, 0

    def notes(self) -> dict[str, object]:
        if now() > self.ends:
            return {"window ends": "none open", "used": 0}
        return {"window ends": f"{round(self.ends, 3):.12g} s", "used": self.used}

    def try_acquire(self) -> bool:
        if abs(now() - self.ends) < 0.002:
            raise Unjudged
        if now() > self.ends:
            self.ends, self.used = now() + self.window, 0
        allowed = self.used < self.limit
        self.used += allowed
        return allowed
