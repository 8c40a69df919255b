"""One user's requests land on three servers, whose clocks are hours apart."""

import time

import redis
from redis_bucket import RedisTokenBucket

from grader.demo import on_server

NAMES = "ABC"
servers = []
for number in range(len(NAMES)):
    with on_server(number):
        servers.append(RedisTokenBucket(redis.Redis(), 4, 2))


def ask(user: str, name: str, cost: int) -> str:
    number = NAMES.index(name)
    with on_server(number):
        return f"{name} {'yes' if servers[number].try_acquire(user, cost) else 'no'}"


print("4 tokens each, refilled at 2 a second")
print("Servers A, B and C share one Redis. Their clocks are hours apart.\n")
before = 0.0
for at, user, cost, route in [
    (0, "ann", 1, "ABCAB"),
    (0, "bob", 1, "B"),
    (0.75, "ann", 1, "CA"),
    (1.125, "ann", 1, "BC"),
    (30, "ann", 3, "AB"),
    (30, "ann", 1, "CA"),
]:
    time.sleep(at - before)
    before = at
    print(f"at {at:>5} s  {user}, cost {cost}: ", ", ".join(ask(user, name, cost) for name in route))

time.sleep(120)
print(f"\nKeys in Redis after two quiet minutes: {redis.Redis().dbsize()}")
