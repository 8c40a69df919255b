import sys

import check50
import check50.py


def expect(calls_by_max, expected):
    limiter = check50.py.import_("counter.py").RateLimiter
    limiters = [(limiter(most), calls) for most, calls in calls_by_max]
    if (got := [each.try_acquire() for each, calls in limiters for _ in range(calls)]) != expected:
        raise check50.Mismatch(expected, got)


@check50.check()
def allows_then_denies():
    """allows, then denies"""
    expect([(2, 3)], [True, True, False])


@check50.check()
def stays_denied():
    """stays denied"""
    expect([(1, 8)], [True] + [False] * 7)


@check50.check()
def zero():
    """a max of 0"""
    expect([(0, 3)], [False] * 3)


@check50.check()
def any_max():
    """any max"""
    expect([(300, 301)], [True] * 300 + [False])


@check50.check()
def separate():
    """separate limiters"""
    expect([(1, 1), (1, 1)], [True, True])


@check50.check()
def program():
    """the program"""
    check50.run(f"{sys.executable} counter.py").stdout("True\nTrue\nFalse\n").exit(0)
