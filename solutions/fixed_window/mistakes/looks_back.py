"""Each of your permits comes back `window` seconds after it was taken. That is a sliding window, as in
{{lesson:sliding_log}}. Here they all come back together, when the window number changes.
"""

import time


class FixedWindowLimiter:
    def __init__(self, limit: int, window: float) -> None:
        self.limit = limit
        self.window = window
        self.logs: dict[str, list[float]] = {}

    def try_acquire(self, user: str) -> bool:
        now = time.monotonic()
        log = [at for at in self.logs.get(user, []) if now - at < self.window]
        if len(log) >= self.limit:
            return False
        self.logs[user] = [*log, now]
        return True
