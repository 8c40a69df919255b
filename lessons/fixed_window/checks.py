from functools import cache

from grader.checks import Subject, behaviour, call, main_point, output, timing
from lessons._shared import models
from lessons._shared.traffic import GRID, N, Y, mixed, per_window

# Every window here divides a week, so that all the clocks agree on where its edges are.
limiter = Subject("FixedWindowLimiter", "try_acquire", models.FixedWindow)

WEEK = 604_800


def calls(user, *times, on=0):
    return [call(user, at=at, on=on) for at in times]


def ann(*times, on=0):
    return calls("ann", *times, on=on)


def bob(*times):
    return calls("bob", *times)


def someone(rng):
    """One of three users. Each name is a new string, equal to the earlier ones but not the same object."""
    return (f"user{rng.choice([1, 1, 1, 2, 11])}",)


@behaviour
def test_limit(replay):
    """Allows limit calls in a window, and denies the rest."""
    replay.example(limiter(2, 10), ann(1, 1, 1, 1), [Y, Y, N, N])
    replay.example(limiter(1, 10), ann(1, 2, 3), [Y, N, N])
    replay.example(limiter(3, 60), ann(1, 15, 29, 45, 59), [Y, Y, Y, N, N])


@main_point
@behaviour
def test_users(replay):
    """Each user has a count of their own."""
    replay.example(limiter(1, 10), ann(1) + bob(1) + ann(1) + bob(1), [Y, Y, N, N])
    replay.example(limiter(2, 10), ann(1, 1, 1) + bob(2) + ann(2) + bob(3, 3), [Y, Y, N, Y, N, Y, N])
    replay.example(limiter(1, 10), ann(1) + calls("Ann", 1) + calls("anna", 1) + calls("", 1, 1), [Y, Y, Y, Y, N])
    # The monotonic clock starts in week 1. Joined with no separator, "11" and 1 make the same key as "1" and 11.
    replay.example(limiter(1, WEEK), calls("11", 1) + calls("1", 10 * WEEK + 1), [Y, Y])


@main_point
@timing
def test_new_window(replay):
    """Each new window brings exactly limit new permits."""
    replay.example(limiter(2, 10), ann(1, 1, 1, 12, 12, 12, 23, 23, 23), [Y, Y, N] * 3)
    # Neither denials, nor unused permits, nor a long pause change that.
    replay.example(limiter(1, 10), ann(1, 5, 9, 9, 12, 12), [Y, N, N, N, Y, N])
    replay.example(limiter(3, 10), ann(1, 12, 12, 12, 12), [Y, Y, Y, Y, N])
    replay.example(limiter(1, 10), ann(1, 102, 102, 102, 123, 123), [Y, Y, N, N, Y, N])
    replay.example(limiter(1, 60), ann(1, 3601, 3601, 90_001, 90_001, 6_138_001, 6_138_001), [Y] + [Y, N] * 3)


@timing
def test_follows_the_clock(replay):
    """Windows follow the clock, and an edge opens the new one."""
    replay.example(limiter(2, 10), ann(9, 9, 11, 11, 19, 21), [Y, Y, Y, Y, N, Y])
    replay.example(limiter(1, 10, at=7), ann(8, 11, 18, 21), [Y, Y, N, Y])
    replay.example(limiter(1, 10, at=7), ann(104, 109, 111), [Y, N, Y])
    replay.example(limiter(1, 10), ann(9, 10, 10, 19, 20), [Y, Y, N, N, Y], exact=True)
    replay.example(limiter(1, 10), ann(1, 9.998, 10.002, 19.998), [Y, N, Y, N], exact=True)


@timing
def test_new_window_for_all(replay):
    """A new window renews every user's permits, once."""
    replay.example(limiter(1, 10), ann(1) + bob(1) + ann(12) + bob(12) + ann(13) + bob(13), [Y, Y, Y, Y, N, N])
    replay.example(limiter(1, 10), ann(1) + bob(12) + ann(13) + bob(14, 35) + ann(36, 36), [Y, Y, Y, N, Y, Y, N])


@timing
def test_any_window(replay):
    """A window may last a fraction of a second, or a day."""
    replay.example(limiter(1, 0.5), ann(0.125, 0.375, 0.625, 0.875, 1.125), [Y, N, Y, N, Y])
    replay.example(limiter(1, 2.5), ann(0.25, 2.25, 2.75, 4.75, 5.25), [Y, N, Y, N, Y])
    replay.example(limiter(1, 0.025), ann(0.005, 0.015, 0.033, 0.04, 0.055), [Y, N, Y, N, Y])
    replay.example(limiter(1, 86_400), ann(1, 4000, 86_399, 86_401, 86_402), [Y, N, N, Y, N])
    # Edges stay sharp when the clock's reading is large.
    edge = 60 * WEEK
    replay.example(limiter(1, 86_400), ann(edge - 1, edge - 0.01, edge + 0.01), [Y, N, Y])


@behaviour
def test_separate(replay):
    """Two limiters share neither counts nor settings."""
    both = [limiter(1, 10), limiter(1, 10, at=2)]
    replay.example(both, ann(1, 2) + ann(2, 2, on=1) + ann(3), [Y, N, Y, N, N])
    both = [limiter(1, 10), limiter(2, 60)]
    replay.example(both, ann(1, 1) + ann(1, 1, 1, on=1) + ann(12) + ann(12, on=1), [Y, N, Y, Y, N, Y, N])


# The search for a repair runs a check hundreds of times, and making this traffic takes longer than failing it.
@cache
def three_users():
    whole = [limiter(1, 1), limiter(2, 10), limiter(3, 4, at=3), limiter(5, 60, at=100), limiter(8, 7)]
    histories = [mixed(setup, *setup.args, someone, calls=80) for setup in whole]
    # Right code may put an edge that is not a whole second on either side, so these calls miss the edges.
    for setup in limiter(2, 0.5), limiter(3, 1.5, at=1):
        histories.append(mixed(setup, *setup.args, someone).shifted(0, GRID / 2))
    return histories


@timing
def test_traffic(replay):
    """Gives the right answers on mixed traffic from three users."""
    replay.traffic(three_users())


@behaviour
def test_ranges(search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    setup = limiter(ranges.limit, ranges.window)
    search(setup, call(ranges.user), pace=per_window, aligned=True, may_nap=False, exact_edges=True)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
