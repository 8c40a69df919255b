import math

from grader.checks import History, Subject, call, main_point
from lessons._shared.models import Quota

limiter = Subject("RateLimiter", "try_acquire", Quota)


@main_point
def test_allows_then_denies(replay):
    """The first max calls are allowed, and the next is denied."""
    replay.example(limiter(2), [0, 0, 0], [True, True, False])


def test_stays_denied(replay):
    """Once the permits are gone, they never come back."""
    replay.example(limiter(2), [0, 100, 100, 100, 100, 101, 3600, 40_000_000], [True] * 2 + [False] * 6)


def test_zero(replay):
    """A max of 0 denies every call."""
    replay.example(limiter(0), [0, 0, 0], [False, False, False])


def test_any_max(replay):
    """Other values of max work too."""
    replay.traffic(History(limiter(most), [0] * (2 * most + 2)) for most in (1, 3, 4, 10, 300))


def test_separate(replay):
    """Two limiters do not share their permits."""
    replay.traffic(History([limiter(1), limiter(most, at=1)], [0, *[1, call(at=1, on=1)] * 4]) for most in (1, 3))


def test_ranges(search, ranges):
    """A large max works too, and so does a long run of calls."""
    search(limiter(ranges.max), pace=lambda most: (most, math.inf), calls=12_000, may_nap=False)


def test_program(terminal):
    """The program prints True, True, False."""
    terminal.expect_output()
