"""Your answers are right, but something about users who have left is kept for ever. Keep nothing for each user in
your object, not even for those you deny. A key that expires is all that a user needs.
"""

import redis


class RedisFixedWindow:
    def __init__(
        self,
        client: redis.Redis,
        limit: int,
        window: int,
    ) -> None:
        self.client = client
        self.limit = limit
        self.window = window
        self.denied: set[str] = set()

    def try_acquire(self, user: str) -> bool:
        key = f"window:{user}"
        pipe = self.client.pipeline()
        pipe.incr(key)
        pipe.expire(key, self.window, nx=True)
        count, _ = pipe.execute()
        if count > self.limit:
            self.denied.add(user)
        return count <= self.limit
