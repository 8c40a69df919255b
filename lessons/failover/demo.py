"""Three servers lose their Redis for a minute."""

import time
from contextlib import nullcontext

import redis
from failover import ResilientLimiter

from grader.demo import now, on_server, redis_down
from lessons.failover.limiters import LocalWindow, SharedWindow

primaries = [SharedWindow(redis.Redis(), 6, 10) for _ in range(3)]
limiters = []
for number, primary in enumerate(primaries):
    with on_server(number):
        limiters.append(ResilientLimiter(primary, LocalWindow(2, 10), 30))


def burst(at: int, state: str, servers: str, remark: str) -> None:
    """Ann sends 9 requests, which are dealt out among these servers."""
    time.sleep(at - now())
    allowed, before = 0, sum(primary.times_asked for primary in primaries)
    for name in (servers * 9)[:9]:
        number = "ABC".index(name)
        with on_server(number), redis_down() if state == "down" else nullcontext():
            allowed += bool(limiters[number].try_acquire("ann"))
    tries = sum(primary.times_asked for primary in primaries) - before
    print(f"{at:3} s  {state:5}  {servers:7}  {allowed:7}  {tries:5}  {remark}")


print("The limit is 6 in 10 s. Each of 3 servers has a local share of 2.")
print("The cooldown is 30 s. Ann sends bursts of 9. A try is a call to Redis.\n")
print("   at  Redis  servers  allowed  tries")
burst(1, "up", "ABC", "one count for all")
burst(21, "down", "ABC", "each server fails once")
burst(41, "down", "ABC", "cooling down until 51 s")
burst(61, "down", "ABC", "the retries fail: wait until 91 s")
burst(81, "up", "A", "one server has only one share")
burst(101, "up", "A", "back on the shared count")
print("\nAnn never saw an error, and never got more than 6 at a time.")
