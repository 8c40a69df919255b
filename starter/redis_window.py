import redis


class RedisFixedWindow:
    """Allows each user `limit` requests a window, over all servers."""

    def __init__(
        self,
        client: redis.Redis,
        limit: int,
        window: int,
    ) -> None:
        # Remember the client and the settings. Keep no counts here:
        # the other servers could not see them.
        pass

    def try_acquire(self, user: str) -> bool:
        # 1. Name a key for this user.
        # 2. In one step, count the request and see to it that the key
        #    expires when the window ends.
        # 3. Decide from the count that Redis sends back.
        raise NotImplementedError
