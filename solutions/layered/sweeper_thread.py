"""A table for each layer, and a background thread that sweeps both once a minute under the same lock."""

import threading
import time
from dataclasses import dataclass, field

Limit = tuple[int, float]


@dataclass(slots=True)
class Bucket:
    capacity: int
    rate: float
    used: float = 0
    at: float = field(default_factory=time.time)

    def level(self) -> float:
        now = time.time()
        self.used, self.at = max(0, self.used - (now - self.at) * self.rate), now
        return self.capacity - self.used


class LayeredLimiter:
    def __init__(self, per_endpoint: dict[str, Limit], per_ip: Limit, overall: Limit) -> None:
        self.per_endpoint, self.per_ip = per_endpoint, per_ip
        self.users: dict[tuple[str, str], Bucket] = {}
        self.addresses: dict[str, Bucket] = {}
        self.everyone = Bucket(*overall)
        self.lock = threading.Lock()
        threading.Thread(target=self.sweep_for_ever, daemon=True).start()

    def sweep_for_ever(self) -> None:
        while True:
            time.sleep(60)
            with self.lock:
                self.users = {key: b for key, b in self.users.items() if b.level() < b.capacity}
                self.addresses = {key: b for key, b in self.addresses.items() if b.level() < b.capacity}

    def try_acquire(self, user: str, ip: str, endpoint: str) -> bool:
        with self.lock:
            buckets = [self.everyone, self.addresses.setdefault(ip, Bucket(*self.per_ip))]
            if endpoint in self.per_endpoint:
                buckets.append(self.users.setdefault((user, endpoint), Bucket(*self.per_endpoint[endpoint])))
            if min(bucket.level() for bucket in buckets) < 1:
                return False
            for bucket in buckets:
                bucket.used += 1
            return True
