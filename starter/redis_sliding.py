"""An exact limit for each user, shared by many servers."""

import uuid

import redis

ADMIT = """
-- KEYS[1] names the user's sorted set. ARGV holds strings.
-- 1. Read Redis's clock.
-- 2. Remove the entries that are one window old, or older.
-- 3. If `limit` entries are left, return 0.
-- 4. Add this request under a member of its own, and renew the expiry.
-- 5. Return 1.
"""


class RedisSlidingLog:
    def __init__(
        self,
        client: redis.Redis,
        limit: int,
        window: int,
    ) -> None:
        # Keep the settings, and register the script with the client.
        raise NotImplementedError

    def try_acquire(self, user: str) -> bool:
        """Admit the request if the user's last window has room."""
        # Make an id for this request, and run the script.
        raise NotImplementedError
