from counter import RateLimiter
from token_bucket import TokenBucket

__all__ = ["RateLimiter", "TokenBucket"]
