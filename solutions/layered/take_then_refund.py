"""The earlier token bucket, charged layer by layer and refunded on a denial. One lock hides the loan."""

import threading

from token_bucket import TokenBucket

Limit = tuple[int, float]


class Refundable(TokenBucket):
    def refund(self) -> None:
        self.tokens += 1

    def is_full(self) -> bool:
        self.try_acquire(0)
        return self.tokens >= self.capacity


class LayeredLimiter:
    def __init__(self, per_endpoint: dict[str, Limit], per_ip: Limit, overall: Limit) -> None:
        self.per_endpoint, self.per_ip, self.overall = per_endpoint, per_ip, overall
        self.buckets: dict[object, Refundable] = {}
        self.until_sweep = 100
        self.lock = threading.Lock()

    def try_acquire(self, user: str, ip: str, endpoint: str) -> bool:
        layers = [((user, endpoint), self.per_endpoint.get(endpoint)), (ip, self.per_ip), (None, self.overall)]
        with self.lock:
            self.until_sweep -= 1
            if not self.until_sweep:
                self.until_sweep = 100
                self.buckets = {key: bucket for key, bucket in self.buckets.items() if not bucket.is_full()}
            paid: list[Refundable] = []
            for key, limit in layers:
                if limit is None:
                    continue
                bucket = self.buckets.setdefault(key, Refundable(*limit))
                if not bucket.try_acquire():
                    for earlier in paid:
                        earlier.refund()
                    return False
                paid.append(bucket)
            return True
