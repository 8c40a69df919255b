"""The reference model. It never forgets a bucket, since forgetting may not change an answer."""

from collections import defaultdict
from functools import partial

from lessons._shared.models import TokenBucket

Limit = tuple[int, float]


class LayeredLimiter:
    def __init__(self, per_endpoint: dict[str, Limit], per_ip: Limit, overall: Limit) -> None:
        self.per_endpoint = per_endpoint
        self.users: dict[tuple[str, str], TokenBucket] = {}
        # No lambda, so that the driver can copy a model as it does a limiter.
        self.addresses: dict[str, TokenBucket] = defaultdict(partial(TokenBucket, *per_ip))
        self.overall = TokenBucket(*overall)
        self.tightest: dict[tuple[str, str, str], TokenBucket] = {}

    def layers(self, user: str, ip: str, endpoint: str) -> dict[str, TokenBucket]:
        layers = {"ip": self.addresses[ip], "all": self.overall}
        if endpoint not in self.per_endpoint:
            return layers
        if (user, endpoint) not in self.users:
            self.users[user, endpoint] = TokenBucket(*self.per_endpoint[endpoint])
        return {"user": self.users[user, endpoint], **layers}

    def notes(self, user: str, ip: str, endpoint: str) -> dict[str, object]:
        return {"user": "-"} | {name: bucket.tokens for name, bucket in self.layers(user, ip, endpoint).items()}

    def try_acquire(self, user: str, ip: str, endpoint: str) -> bool:
        buckets = self.layers(user, ip, endpoint).values()
        return all(bucket.tokens >= 1 for bucket in buckets) and all(bucket.try_acquire() for bucket in buckets)

    def accepts(self, answer: object, slack: int, user: str, ip: str, endpoint: str) -> bool:
        """A search makes one layer tight, and the others never run out."""
        if (request := (user, ip, endpoint)) not in self.tightest:
            self.tightest[request] = min(self.layers(*request).values(), key=lambda bucket: bucket.capacity)
        return self.tightest[request].accepts(answer, slack)
