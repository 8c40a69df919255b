import time

from sliding_counter import SlidingWindowCounter

from grader.demo import now


def tell(title: str, limit: int, bursts: list[tuple[int, int, str]]) -> None:
    """Sends each (second, calls, remark) to a new limiter, counting from the start of a minute."""
    print(title)
    time.sleep(-now() % 60)
    start = now()
    limiter = SlidingWindowCounter(limit, 60)
    for second, calls, remark in bursts:
        time.sleep(start + second - now())
        passed = sum(limiter.try_acquire() for _ in range(calls))
        print(f"  at {second:3} s: {passed:3} of {calls:3} pass  ({remark})")


tell(
    "50 a minute",
    50,
    [
        (30, 42, "the first window"),
        (75, 18, "15 s into the next, the 42 count as 31.5"),
        (75, 2, "49.5 is below the limit, 50.5 is not"),
    ],
)
print()
tell(
    "100 a minute, against the user who beat the fixed window",
    100,
    [
        (59, 100, "just before the minute ends"),
        (61, 100, "the first burst still counts as 98.3"),
        (91, 100, "now as 48.3; a log would admit none"),
        (181, 100, "a whole window went by with no calls"),
    ],
)
