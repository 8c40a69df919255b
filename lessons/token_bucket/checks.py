from grader.checks import Subject, behaviour, call, main_point, output, prefers_monotonic, timing
from lessons._shared import models
from lessons._shared.traffic import N, Y, mixed, per_second

bucket = Subject("TokenBucket", "try_acquire", models.TokenBucket)
DAY = 86_400


def costs(*amounts, at=0, on=0):
    return [call(amount, at=at, on=on) for amount in amounts]


@behaviour
def test_starts_full(replay):
    """A new bucket is full, and each call takes one token."""
    replay.example(bucket(3, 1), [0, 0, 0, 0], [Y, Y, Y, N], exact=True)
    replay.example(bucket(1, 1), [0, 0, 0], [Y, N, N], exact=True)
    replay.example(bucket(2, 4, at=7.5), [7.5, 7.5, 7.5], [Y, Y, N])


@main_point
@timing
@prefers_monotonic
def test_refills(replay):
    """Tokens come back at refill_rate a second."""
    replay.example(bucket(1, 1), [0, 1, 2], [Y, Y, Y], exact=True)
    replay.example(bucket(4, 2), [0, 0, 0, 0, 1, 1, 1], [Y, Y, Y, Y, Y, Y, N])
    replay.example(bucket(2, 0.25), [0, 0, 5, 5], [Y, Y, Y, N])
    replay.example(bucket(1, 4), [0, 0.375, 0.75], [Y, Y, Y])


@main_point
@timing
def test_overflows(replay):
    """An idle bucket never holds more than its capacity."""
    replay.example(bucket(1, 1), [0, 5, 5], [Y, Y, N])
    replay.example(bucket(1, 1), [5, 5], [Y, N])
    replay.example(bucket(2, 1), [0, 0, 60, 60, 60], [Y, Y, Y, Y, N])
    # Not even a fraction is saved from the overflow.
    replay.example(bucket(1, 1), [0, 1.75, 2.25], [Y, Y, N])
    replay.example(bucket(1, 1), [0.75, 1.25], [Y, N])
    replay.example(bucket(2, 1 / 64), [0, 0, 30 * DAY, 30 * DAY, 30 * DAY], [Y, Y, Y, Y, N])


@timing
def test_fractions(replay):
    """Fractions of a token add up, but only a whole one pays."""
    replay.example(bucket(1, 1), [0, 0.5], [Y, N])
    replay.example(bucket(2, 1), [0, 0, 1.5, 2], [Y, Y, Y, Y])
    replay.example(bucket(1, 1), [0, 0.5, 1], [Y, N, Y])
    replay.example(bucket(1, 1), [0, 0.98], [Y, N])
    replay.example(bucket(1, 1 / 4096), [0, 4095, 4097], [Y, N, Y])
    late = 400 * DAY
    replay.example(bucket(1, 1), [late, late + 0.98, late + 1.02], [Y, N, Y])
    polls = [ms / 1000 for ms in range(900, 980, 4)]
    replay.example(bucket(1, 1), [0, *polls, 1.03], [Y, *[N] * len(polls), Y])


@behaviour
def test_costs(replay):
    """A request passes only if it can pay its whole cost."""
    replay.example(bucket(5, 1), costs(3, 2, 1), [Y, Y, N])
    replay.example(bucket(5, 1), costs(3, 3), [Y, N])
    replay.example(bucket(10, 1), costs(5, 100), [Y, N])
    replay.example(bucket(3, 1), [call(4), call(4, at=60)], [N, N])
    replay.example(bucket(3, 1), [call(3), call(2, at=2), call(3, at=5)], [Y, Y, Y], exact=True)
    replay.example(bucket(3, 1), [call(3), call(3, at=2.75)], [Y, N])


@timing
def test_denials(replay):
    """A denied request changes nothing."""
    replay.example(bucket(5, 1), costs(3, 3, 2), [Y, N, Y])
    replay.example(bucket(2, 1), costs(3, 2), [N, Y])
    replay.example(bucket(1, 1), [0, 0.25, 0.5, 0.75, 1.25], [Y, N, N, N, Y])
    replay.example(bucket(3, 1), [call(3), *costs(4, 2, 1, at=2.5)], [Y, N, Y, N])
    replay.example(bucket(1, 1), [0, *[0] * 30, 1.25], [Y, *[N] * 30, Y])


@timing
def test_any_settings(replay):
    """Any rate works: zero, slow, fractional or fast."""
    replay.example(bucket(1, 0), [0, 100, 400 * DAY], [Y, N, N])
    replay.example(bucket(5, 0), costs(3, 3, 2, 1), [Y, N, Y, N])
    replay.example(bucket(100_000, 0), costs(100_001, 99_999, 2, 1, 1), [N, Y, N, Y, N])
    # Each of these empties a bucket, waits, and then brackets what it has earned.
    for capacity, rate, pause, earned in [
        (100, 100 / 60, 30, 50),
        (1000, 100 / 60, 540, 900),
        (100, 0.001, 90_000, 90),
        (1000, 4096, 0.125, 512),
    ]:
        steps = [call(capacity - 1), *costs(earned + 2, earned, at=pause)]
        replay.example(bucket(capacity, rate), steps, [Y, N, Y], exact=True)
    replay.example(bucket(100, 1000), [call(99), *costs(40, 30, at=0.035)], [Y, N, Y])
    replay.example(bucket(50_000, 300_000), [call(49_999), *costs(40_000, 35_000, at=0.125)], [Y, N, Y])


@behaviour
def test_separate(replay):
    """Two buckets share nothing."""
    replay.example([bucket(1, 1), bucket(1, 1)], [call(on=0), call(on=1), call(on=0)], [Y, Y, N])
    steps = [call(2), call(at=1), *costs(5, 1, at=1, on=1), call(4, at=2.25, on=1), *costs(2, 1, at=5)]
    replay.example([bucket(2, 0.25), bucket(5, 4, at=1)], steps, [Y, N, Y, N, Y, N, Y])


@timing
def test_traffic(replay):
    """The rules hold through bursts, polling and long pauses."""

    def traffic(capacity, rate, made, priced):
        def cost(rng):
            return (rng.choice([1, 1, 2, rng.randint(1, capacity + 1)]),) if priced else ()

        return mixed(bucket(capacity, rate, at=made), capacity, capacity / rate, cost, calls=60)

    settings = [(1, 1, 0), (2, 1, 0), (2, 0.5, 0.375), (3, 2, 0), (4, 0.25, 11.5)]
    priced = [(3, 1, 0), (5, 4, 2.625), (8, 0.5, 0), (12, 8, 0)]
    replay.traffic([*(traffic(*s, False) for s in settings), *(traffic(*s, True) for s in priced)])


@behaviour
def test_ranges(search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    search(bucket(ranges.capacity, ranges.refill_rate), call(ranges.cost), pace=per_second, may_nap=False)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
