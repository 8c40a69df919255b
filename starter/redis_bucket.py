"""A token bucket for each user, shared by many servers."""

import redis

# This is Lua. Redis runs all of it with nothing else in between.
TAKE = """
-- KEYS[1] names the user's bucket. ARGV holds strings: use tonumber.
-- 1. Read Redis's clock.
-- 2. Read the saved tokens and their time. No key means a full bucket.
-- 3. Add what has been earned since, up to the capacity.
-- 4. If that pays the cost, save the rest, and set the key's expiry.
-- 5. Return 1 for allowed, or 0 for denied.
"""


class RedisTokenBucket:
    def __init__(
        self,
        client: redis.Redis,
        capacity: int,
        refill_rate: float,
    ) -> None:
        # Keep the settings, and register the script with the client.
        raise NotImplementedError

    def try_acquire(self, user: str, cost: int = 1) -> bool:
        """Take `cost` of the user's tokens if they are there."""
        # Run the script on this user's key. Turn its reply into a bool.
        raise NotImplementedError
