"""Two small limiters for the demo and the checks, so that neither depends on an earlier lesson."""

import redis

from grader.demo import now


class SharedWindow:
    """A count in Redis, for all servers."""

    def __init__(self, client: redis.Redis, limit: int, window: int) -> None:
        self.client, self.limit, self.window = client, limit, window
        self.times_asked = 0

    def try_acquire(self, user: str) -> bool:
        self.times_asked += 1
        key = f"count:{user}"
        count, _ = self.client.pipeline().incr(key).expire(key, self.window, nx=True).execute()
        return count <= self.limit


class LocalWindow:
    """A count in the memory of one server."""

    def __init__(self, limit: int, window: int) -> None:
        self.limit, self.window = limit, window
        self.seen: dict[str, tuple[float, int]] = {}

    def try_acquire(self, user: str) -> bool:
        current = now() // self.window
        number, count = self.seen.get(user, (current, 0))
        count = count + 1 if number == current else 1
        self.seen[user] = current, count
        return count <= self.limit
