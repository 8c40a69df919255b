from grader.checks import Subject, behaviour, call, main_point, memory, output, prefers_monotonic, timing
from lessons._shared import models
from lessons._shared.memory import level_after_long_pauses, level_as_windows_pass, level_to_the_bit, level_under_a_flood
from lessons._shared.traffic import N, Y, mixed, per_window

log = Subject("SlidingWindowLog", "try_acquire", models.SlidingLog)

DAY = 86_400


@behaviour
def test_limit(replay):
    """The first limit calls are allowed, and the next is denied."""
    replay.example(log(2, 60), [1, 2, 3], [Y, Y, N])
    replay.example(log(1, 10), [0, 0], [Y, N])
    replay.example(log(3, 10), [0, 0, 0, 0, 0], [Y, Y, Y, N, N])


@main_point
@timing
@prefers_monotonic
def test_slides(replay):
    """Each request counts for one window from its own time."""
    replay.example(log(1, 10), [0, 11], [Y, Y])
    replay.example(log(2, 10), [8, 9, 11], [Y, Y, N])
    replay.example(log(2, 10), [0, 6, 11, 12], [Y, Y, Y, N])
    replay.example(log(3, 10), [0, 1, 8, 12, 12, 12], [Y, Y, Y, Y, Y, N])
    replay.example(log(2, 10), [0, 0, *[DAY + 1] * 3, *[40_000_000] * 3], [Y, Y, Y, Y, N, Y, Y, N])


@timing
def test_denials(replay):
    """A denied request uses up nothing."""
    replay.example(log(1, 10), [0, 5, 11], [Y, N, Y])
    replay.example(log(2, 10), [0, 0, 3, 6, 9, 11, 11, 11], [Y, Y, N, N, N, Y, Y, N])


@timing
def test_edge(replay):
    """A request exactly one window old no longer counts."""
    replay.example(log(1, 10), [0, 10], [Y, Y], exact=True)
    replay.example(log(2, 60), [1, 30, 50, 61], [Y, Y, N, Y], exact=True)
    replay.example(log(2, 10), [3, 3, 12, 13, 13, 13], [Y, Y, N, Y, Y, N], exact=True)


@behaviour
def test_separate(replay):
    """Two limiters share nothing."""
    replay.example([log(1, 10), log(1, 10)], [call(on=0), call(on=1)], [Y, Y])
    steps = [0, *[call(at=1, on=1)] * 3, 6, call(at=6, on=1), 6]
    replay.example([log(1, 10), log(2, 4, at=1)], steps, [Y, Y, Y, N, N, Y, N])


@timing
def test_any_settings(replay):
    """Works for any limit and window, to the millisecond."""
    replay.example(log(1, 1), [0.75, 1.25, 1.875], [Y, N, Y])
    replay.example(log(1, 2.5), [0, 2.25, 2.75], [Y, N, Y])
    replay.example(log(1, 10), [0.037, 10.029, 10.045], [Y, N, Y])
    replay.example(log(1, 0.025), [0, 0.015, 0.035, 0.05, 0.07], [Y, N, Y, N, Y])
    replay.example(log(1, 30 * DAY), [0, 29 * DAY, 31 * DAY], [Y, N, Y])
    # The edge stays sharp when the clock's reading is large.
    late = 400 * DAY
    replay.example(log(1, 60), [late, late + 59.99, late + 60.01], [Y, N, Y])


@timing
def test_traffic(replay):
    """Agrees with an exact log on mixed traffic."""
    setups = [log(1, 1), log(2, 4), log(2, 10, at=7), log(3, 0.5), log(4, 2.5), log(5, 60), log(12, 8)]
    replay.traffic(mixed(setup, *setup.args) for setup in setups)


@memory
def test_memory_of_denials(footprint):
    """Memory does not grow with denied calls."""
    level_under_a_flood(footprint, log, limit=3)


@memory
def test_memory_over_time(footprint):
    """Memory does not grow as the windows go by."""
    level_as_windows_pass(footprint, log)


@behaviour
def test_ranges(search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    search(log(ranges.limit, ranges.window), pace=per_window, may_nap=False, exact_edges=True)


@memory(points=0)
def test_slow_leaks(restart_student, clock, driver, footprint, search):
    """Memory does not grow with bursts, after long pauses, or bit by bit."""
    footprint.stays_level_when_called(log(5, 60), every=45, burst=3)
    level_after_long_pauses(footprint, search, log)
    level_to_the_bit(footprint, search, clock, driver, restart_student().SlidingWindowLog)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
