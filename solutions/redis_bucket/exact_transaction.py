"""redis-py's `transaction` helper does the retrying, and fractions keep the count exact."""

import math
from fractions import Fraction

import redis
from redis.client import Pipeline


class RedisTokenBucket:
    def __init__(self, client: redis.Redis, capacity: int, refill_rate: float) -> None:
        if capacity < 1 or refill_rate <= 0:
            raise ValueError("the capacity and the rate must be positive")
        self.client, self.capacity, self.rate = client, capacity, Fraction(refill_rate)

    def try_acquire(self, user: str, cost: int = 1) -> bool:
        key = b"spent:" + user.encode()

        def attempt(pipe: Pipeline) -> bool:
            seconds, micros = self.client.time()
            now = seconds + Fraction(micros, 10**6)
            saved = {name: Fraction(value.decode()) for name, value in pipe.hgetall(key).items()}
            spent = max(0, saved[b"spent"] - (now - saved[b"at"]) * self.rate) if saved else 0
            allowed = spent + cost <= self.capacity
            spent += cost * allowed
            pipe.multi()
            pipe.hset(key, mapping={"spent": str(spent), "at": str(now)})
            pipe.pexpire(key, math.ceil(1000 * spent / self.rate))
            return allowed

        return cost <= self.capacity and self.client.transaction(attempt, key, value_from_callable=True)
