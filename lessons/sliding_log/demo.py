import time

from sliding_log import SlidingWindowLog

from grader.demo import now


def wait_until(second: float) -> None:
    time.sleep(second - now())


print("2 a minute")
limiter = SlidingWindowLog(2, 60)
for second in (1, 30, 50, 61):
    wait_until(second)
    print(f"  at {second:3} s: {'allowed' if limiter.try_acquire() else 'denied'}")

print("\n100 a minute, against the user who beat the fixed window")
start = 120
wait_until(start)
limiter = SlidingWindowLog(100, 60)
for second, remark in [
    (59, "just before the minute ends"),
    (61, "a fixed window would start afresh"),
    (118, "the first burst is 59 s old"),
    (120, "now it is 61 s old"),
]:
    wait_until(start + second)
    passed = sum(limiter.try_acquire() for _ in range(100))
    print(f"  at {second:3} s: {passed:3} of 100 pass  ({remark})")
