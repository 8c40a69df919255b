from math import inf

from grader.checks import (
    TOLERANCE,
    Failure,
    History,
    Subject,
    behaviour,
    call,
    main_point,
    output,
    step_wall_clock,
    timing,
)
from lessons._shared import models
from lessons._shared.traffic import mixed, per_second

gcra = Subject("Gcra", "check", models.Gcra)

# Of a clock that counts whole milliseconds.
MOST_OF_A_TICK = 0.0006


def yes(remaining):
    return models.Decision(True, remaining, 0.0)


def no(remaining, wait):
    return models.Decision(False, remaining, float(wait))


def costs(capacity):
    return lambda rng: rng.choice([(), (), (1,), (rng.randint(1, capacity),), (rng.randint(1, capacity + 2),)])


def keeps_its_promise(limiter, rate, clock, rounding):
    """No clock holds a third of a second. A coarse one may be a tick off, if the request passes just when it says."""
    limiter.check(2)
    wait = float(limiter.check(2).retry_after)
    error = abs(wait - 1 / rate)
    if error <= TOLERANCE:
        return
    if error < rounding:
        clock.advance_to(wait - MOST_OF_A_TICK)
        sooner = limiter.check(2).allowed
        clock.advance_to(wait + TOLERANCE)
        if not sooner and limiter.check(2).allowed:
            return
    raise Failure(
        f"On Gcra(3, {rate}), a second check(2) at once must wait {1 / rate:.6f} s, and yours says {wait:.6f} s. "
        "Give the moment when the request first passes, without rounding.",
        symptom=f"{wait:.6f}",
    )


@behaviour
def test_burst(replay):
    """A new limiter allows exactly capacity calls at once."""
    replay.example(gcra(3, 1), [0, 0, 0, 0], [yes(2), yes(1), yes(0), no(0, 1)], exact=True)
    replay.example(gcra(1, 1, at=7), [7, 7], [yes(0), no(0, 1)], exact=True)


@main_point
@timing
def test_refill(replay):
    """Tokens come back at rate a second, fractions included."""
    replay.example(gcra(1, 0.5), [0, 2, 4], [yes(0), yes(0), yes(0)], exact=True)
    replay.example(gcra(2, 1), [0, 0, 1.75, 2.25], [yes(1), yes(0), yes(0), yes(0)])
    replay.example(gcra(3, 2), [0, 0, 0, 1.25], [yes(2), yes(1), yes(0), yes(1)])


@timing
def test_overflow(replay):
    """After a pause, the burst is still only capacity."""
    replay.example(gcra(1, 1), [5, 5], [yes(0), no(0, 1)])
    replay.example(gcra(2, 1), [0, 60.5, 60.5, 60.5], [yes(1), yes(1), yes(0), no(0, 1)])
    replay.example(gcra(2, 1), [0, 0, *[40_000_000] * 3], [yes(1), yes(0), yes(1), yes(0), no(0, 1)])


@behaviour
def test_costs(replay):
    """A request takes its whole cost, or nothing when denied."""
    replay.example(gcra(5, 1), [call(3), call(3), call(2)], [yes(2), no(2, 1), yes(0)], exact=True)
    replay.example(gcra(4, 1), [call(4), call(4), call(4, at=4)], [yes(0), no(0, 4), yes(0)], exact=True)
    replay.example(gcra(1, 1), [0, 0.25, 0.5, 1.25], [yes(0), no(0, 0.75), no(0, 0.5), yes(0)])


@main_point
@timing
def test_retry_after(replay, restart_student, clock, ranges):
    """retry_after is the wait until the same request passes."""
    replay.example(gcra(4, 0.5), [call(4), 0.125, call(3, at=3.5)], [yes(0), no(0, 1.875), no(1, 2.5)])

    for rate in 3, 3000:
        keeps_its_promise(restart_student().Gcra(3, rate), rate, clock, ranges.rounding.most)


@behaviour
def test_too_large(replay):
    """A cost above the capacity is denied, with a wait of inf."""
    replay.example(gcra(2, 1), [call(3), call(2)], [no(2, inf), yes(0)], exact=True)
    replay.example(gcra(10, 1), [call(5), call(100, at=1.5), call(11, at=60)], [yes(5), no(6, inf), no(10, inf)])


@timing
def test_wall_clock(replay):
    """Setting the wall clock forward or back changes nothing."""
    back, forward = step_wall_clock(-10), step_wall_clock(3600)
    # Forward first: all code that reads the wall clock fails that alike, and so gets one diagnosis.
    replay.example(gcra(1, 1), [0, forward, 0], [yes(0), no(0, 1)])
    replay.example(gcra(2, 1), [0, back, 0, forward, 0], [yes(1), yes(0), no(0, 1)])
    # Small steps look like time passing, and after a step real time must still count.
    replay.example(gcra(1, 1), [0, step_wall_clock(0.5), 0.25], [yes(0), no(0, 0.75)])
    replay.example(gcra(1, 1), [0, step_wall_clock(-3600), 0.5, 1.25], [yes(0), no(0, 0.5), yes(0)])
    replay.example(gcra(1, 1), [step_wall_clock(-3600), 0, 0], [yes(0), no(0, 1)])
    # Code may believe a step only if it is the size of a correction, or of a night's sleep.
    for seconds in (0.05, 7, 90, 40_000, 10**6, 3 * 10**8):
        steps = [0, step_wall_clock(seconds), 0, step_wall_clock(-2 * seconds), 0.5]
        replay.example(gcra(1, 1), steps, [yes(0), no(0, 1), no(0, 0.5)])


@behaviour
def test_separate(replay):
    """Two limiters share nothing."""
    replay.example([gcra(1, 1), gcra(1, 1)], [call(on=0), call(on=1)], [yes(0), yes(0)])
    steps = [0, call(at=1, on=1), 1, call(3, at=1.25, on=1), 1.5]
    answers = [yes(0), yes(2), no(0, 3), no(2, 0.25), no(0, 2.5)]
    replay.example([gcra(1, 0.25), gcra(3, 2, at=1)], steps, answers)


@timing
def test_traffic(replay):
    """Agrees with a token bucket through bursts, polling and pauses."""
    settings = [(1, 1, 0), (2, 1, 0), (2, 0.5, 0), (3, 2, 0.375), (5, 4, 0), (4, 1 / 64, 100.5), (12, 8, 0)]
    exact = [mixed(gcra(size, rate, at=at), size, size / rate, costs(size), calls=50) for size, rate, at in settings]
    exact += [
        History(gcra(300, 1), [*[call(7)] * 43, *[0] * 7]),
        History(gcra(10**6, 0.5), [call(999_999), call(10**6, at=0.5), call(2000, at=4001), 4001, 4001]),
        History(gcra(1, 1 / 4096), [0, 4095.875, 4096.125]),
    ]
    replay.traffic(exact)


@behaviour
def test_ranges(search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    search(gcra(ranges.capacity, ranges.rate), call(ranges.cost), pace=per_second, may_nap=False)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
