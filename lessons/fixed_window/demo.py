"""Two users meet a limit of 100 a minute. The clock starts on the edge of a window."""

import time

from fixed_window import FixedWindowLimiter

from grader.demo import now

limiter = FixedWindowLimiter(100, 60)


def send(user: str, requests: int, start: int, end: int) -> int:
    """Spreads the requests evenly from `start` to `end`, and returns how many were allowed."""
    gap = (end - start) / requests
    allowed = 0
    for n in range(requests):
        time.sleep(max(start + (n + 0.5) * gap - now(), 0))
        allowed += bool(limiter.try_acquire(user))
    print(f"  {start:3} s to {end:3} s   sent {requests:3}   allowed {allowed:3}")
    return allowed


print("The limit is 100 a minute. Windows open at 0 s, 60 s and 120 s.")

print("\nThe burst user spends everything at once, and has to wait:")
send("burst", 100, 0, 2)
send("burst", 58, 2, 60)
send("burst", 1, 60, 61)

print("\nThe boundary user aims at the edge between two windows:")
total = send("boundary", 100, 119, 120) + send("boundary", 100, 120, 121)

print(f"\nThat is {total} requests in 2 seconds, at a limit of 100 a minute.")
