"""A small bucket call by call, then the users who beat the fixed window."""

import time

from token_bucket import TokenBucket


def passed(bucket: TokenBucket, calls: int, gap: float) -> int:
    """Makes calls `gap` seconds apart, and counts those that pass."""
    count = 0
    for _ in range(calls):
        count += bool(bucket.try_acquire())
        time.sleep(gap)
    return count


def small_bucket() -> None:
    print("4 tokens, refilled at 2 a second")
    bucket = TokenBucket(4, 2)
    before = 0.0
    for at, calls in [(0, 5), (0.75, 2), (1.125, 2), (60, 5)]:
        time.sleep(at - before)
        before = at
        answers = ["yes" if bucket.try_acquire() else "no" for _ in range(calls)]
        print(f"  at {at:>5} s:", *answers)


def burst_user() -> None:
    bucket = TokenBucket(100, 100 / 60)
    print(f"  Burst user     100 calls in the first 2 s: {passed(bucket, 100, 0.02)} pass")
    print(f"                 then 1 a second for 58 s: {passed(bucket, 58, 1)} pass")


def boundary_user() -> None:
    bucket = TokenBucket(100, 100 / 60)
    time.sleep(59)
    print(f"  Boundary user  200 calls in 2 s across a window edge: {passed(bucket, 200, 0.01)} pass")


def greedy_user() -> None:
    bucket = TokenBucket(100, 100 / 60)
    # The 200th token is due at exactly 60 s, where rounding could go either way. So stop at 60.25 s.
    print(f"  Greedy user    4 a second until just past second 60: {passed(bucket, 242, 0.25)} pass")
    print(f"                 and through the minute after that: {passed(bucket, 240, 0.25)} pass")


small_bucket()
print("\n100 tokens, refilled at 100 a minute")
burst_user()
boundary_user()
greedy_user()
