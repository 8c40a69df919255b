"""Three servers, whose clocks are hours apart, enforce one limit."""

import time

import redis
from redis_window import RedisFixedWindow

from grader.demo import now, on_server

limiters = {}
for number, name in enumerate("ABC"):
    with on_server(number):
        limiters[name] = RedisFixedWindow(redis.Redis(), 3, 10)


def send(at: int, server: str, user: str, remark: str = "") -> None:
    time.sleep(at - now())
    with on_server("ABC".index(server)):
        verdict = "allowed" if limiters[server].try_acquire(user) else "denied"
    print(f"{at:4} s   server {server}   {user}   {verdict:7}   {remark}".rstrip())


print("Three servers share one Redis. The limit is 3 requests in 10 s.\n")
send(4, "A", "ann", "opens her window, until 14 s")
send(5, "B", "ann")
send(6, "C", "ann")
send(7, "A", "ann", "A saw only one of her three")
send(8, "A", "bob", "he has a window of his own")
send(11, "B", "ann", "the clock's edge at 10 s is no help")
send(13, "C", "ann")
send(15, "B", "ann", "her denials did not delay this")
print("\nWhichever server she asks, Ann meets the same count.")
