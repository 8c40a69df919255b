"""Three servers keep one promise about any minute."""

import time

import redis
from redis_sliding import RedisSlidingLog

from grader.demo import now, on_server

NAMES = "ABC"


def fleet(limit: int, window: int) -> list[RedisSlidingLog]:
    servers = []
    for number in range(len(NAMES)):
        with on_server(number):
            servers.append(RedisSlidingLog(redis.Redis(), limit, window))
    return servers


def ask(user: str, number: int) -> bool:
    with on_server(number):
        return bool(servers[number].try_acquire(user))


print("3 a minute, on servers A, B and C, whose clocks are hours apart\n")
servers = fleet(3, 60)
for at, user, route, remark in [
    (10, "ann", "A", ""),
    (59, "ann", "BCA", "all in the same microsecond"),
    (59, "bob", "A", "he has a log of his own"),
    (61, "ann", "B", "a new minute changes nothing"),
    (71, "ann", "CA", "the entry from 10 s has left"),
    (120, "ann", "ABC", "so have the two from 59 s"),
]:
    time.sleep(at - now())
    answers = ", ".join(f"{name} {'yes' if ask(user, NAMES.index(name)) else 'no'}" for name in route)
    print(f"at {at:>3} s  {user}  {answers:<18}  {remark}".rstrip())

time.sleep(900)
print(f"\nKeys in Redis after a quiet quarter of an hour: {redis.Redis().dbsize()}")
