from grader.checks import Subject, behaviour, call, main_point, memory, output, timing
from lessons._shared import models
from lessons._shared.memory import level_after_long_pauses, level_as_windows_pass, level_to_the_bit, level_under_a_flood
from lessons._shared.traffic import N, Y, mixed, per_window

counter = Subject("SlidingWindowCounter", "try_acquire", models.SlidingCounter)

DAY = 86_400


def without_inexact_edges(history):
    """Between whole seconds, a rounded clock may put a call on an edge into either window."""
    _, window = history.setups[0].args
    return history.with_steps(step for step in history.steps if step.at % window or step.at % 1 == 0)


@behaviour
def test_limit(replay):
    """In the first window, limit calls pass and the next is denied."""
    replay.example(counter(2, 60), [1, 2, 3], [Y, Y, N])
    replay.example(counter(1, 10), [0, 0, 9], [Y, N, N])
    replay.example(counter(3, 10), [5, 5, 5, 5, 5], [Y, Y, Y, N, N])


@main_point
@timing
def test_estimate(replay):
    """Passes while previous * (1 - f) + current is below the limit."""
    replay.example(counter(2, 10), [9, 9, 11, 11], [Y, Y, Y, N])
    replay.example(counter(2, 10), [1, 1, 18, 18, 18], [Y, Y, Y, Y, N])
    replay.example(counter(3, 10), [1, 1, 1, 11, 12, 14, 16, 17, 19], [Y, Y, Y, Y, N, Y, N, Y, N])
    replay.example(counter(7, 60), [30] * 5 + [78] * 5, [Y] * 9 + [N])
    replay.example(counter(50, 60), [30] * 42 + [75] * 20, [Y] * 61 + [N])


@timing
def test_pauses(replay):
    """Only the window just before counts as the previous one."""
    replay.example(counter(2, 10), [0, 0, 100], [Y, Y, Y], exact=True)
    replay.example(counter(2, 10), [9, 9, 21, 21, 21], [Y, Y, Y, Y, N])
    replay.example(counter(2, 10), [1, 1, 11, 31, 31, 31], [Y, Y, Y, Y, Y, N])
    # Right on an edge, even one leftover request would count in full.
    replay.example(counter(2, 10), [1, 1, 30, 30, 30], [Y, Y, Y, Y, N], exact=True)
    for pause in (3600, DAY, 7 * DAY):
        for later in (pause + 1, pause + 61):
            replay.example(counter(2, 60), [1, 1, later, later, later], [Y, Y, Y, Y, N])


@timing
def test_denials(replay):
    """A denied request uses up nothing."""
    replay.example(counter(1, 10), [1, 2, 12], [Y, N, Y])
    replay.example(counter(2, 10), [1, 1, 11, 12, 13, 16, 17], [Y, Y, Y, N, N, Y, N])


@timing
def test_windows(replay):
    """Windows follow the clock, and each begins right on its edge."""
    replay.example(counter(2, 10, at=7), [8, 8, 11, 11], [Y, Y, Y, N])
    replay.example(counter(2, 10, at=3), [48, 48, 51, 51], [Y, Y, Y, N])
    replay.example(counter(2, 10), [10, 10, 12], [Y, Y, N])
    replay.example(counter(2, 10), [9, 9, 10], [Y, Y, N], exact=True)
    replay.example(counter(2, 10), [9, 9, 10, 11, 11], [Y, Y, N, Y, N], exact=True)


@behaviour
def test_separate(replay):
    """Two limiters share nothing."""
    replay.example([counter(1, 10), counter(1, 10)], [call(on=0), call(on=1)], [Y, Y])
    steps = [0, *[call(at=1, on=1)] * 3, 17, call(at=17, on=1), 17]
    replay.example([counter(1, 60), counter(2, 4, at=1)], steps, [Y, Y, Y, N, N, Y, N])


@timing
def test_any_settings(replay):
    """Works for any limit and window, without rounding."""
    replay.example(counter(2, 1), [0.5, 0.5, 1.25, 1.25, 1.75], [Y, Y, Y, N, Y])
    replay.example(counter(1, 2.5), [0, 2.25, 2.75, 4.75, 5.25], [Y, N, Y, N, Y])
    replay.example(counter(3, 1), [0, 0, 0, 1.01, 1.325, 1.341], [Y, Y, Y, Y, N, Y])
    replay.example(counter(1, 0.025), [0.005, 0.015, 0.035, 0.04, 0.06], [Y, N, Y, N, Y])
    replay.example(counter(2, DAY), [1, 1, DAY - 1, DAY + 1, DAY + 1], [Y, Y, N, Y, N])


@timing
def test_inexact_windows(replay):
    """The previous window counts with a window such as 0.1 s too."""
    for window in (0.1, 0.7):
        times = [round((number + 0.2) * window, 3) for number in range(12) for _ in range(3)]
        replay.example(counter(3, window), times[1:], [Y, Y] + [Y, Y, N] * 11, exact=True)


@timing
def test_traffic(replay):
    """Agrees with the formula on mixed traffic."""
    setups = [counter(1, 1), counter(2, 4), counter(2, 10, at=7), counter(3, 0.5), counter(4, 2.5, at=1)]
    setups += [counter(5, 60), counter(12, 8)]
    replay.traffic(without_inexact_edges(mixed(setup, *setup.args)) for setup in setups)


@memory
def test_memory_of_calls(footprint):
    """Memory does not grow with calls, admitted or denied."""
    level_under_a_flood(footprint, counter, limit=3)
    level_under_a_flood(footprint, counter, limit=1_000_000)


@memory
def test_memory_over_time(footprint):
    """Memory does not grow as the windows go by."""
    level_as_windows_pass(footprint, counter)


@behaviour
def test_ranges(search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    search(counter(ranges.limit, ranges.window), pace=per_window, aligned=True, may_nap=False, exact_edges=True)


@memory(points=0)
def test_slow_leaks(restart_student, clock, driver, footprint, search):
    """Memory does not grow after long pauses, or bit by bit."""
    level_after_long_pauses(footprint, search, counter)
    level_to_the_bit(footprint, search, clock, driver, restart_student().SlidingWindowCounter)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
