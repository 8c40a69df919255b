from dataclasses import dataclass
from numbers import Number

from grader.checks import History, Subject, behaviour, call, main_point, output, prefers_monotonic, timing
from lessons._shared import models
from lessons._shared.traffic import mixed, per_second

DAY = 86_400
LARGEST_EXACT_SIZE = 2100


@dataclass(eq=False)
class About:
    """A wait off the grid, where a clock read in whole milliseconds or a long sum of floats is a little out."""

    seconds: float

    def __eq__(self, other):
        is_number = isinstance(other, Number) and not isinstance(other, (bool, complex))
        return is_number and abs(float(other) - self.seconds) < 0.002

    def __repr__(self):
        return f"about {round(self.seconds, 4):g}"


class RoughBucket(models.LeakyBucket):
    def reserve(self):
        wait = super().reserve()
        return None if wait is None else About(wait)


bucket = Subject("LeakyBucket", "reserve", models.LeakyBucket)
rough_bucket = Subject("LeakyBucket", "reserve", RoughBucket)


@main_point
@behaviour
def test_spacing(replay):
    """A burst leaves one by one, 1/leak_rate seconds apart."""
    replay.example(bucket(5, 1), [0, 0, 0], [0, 1, 2])
    replay.example(bucket(5, 4), [0, 0, 0, 0], [0, 0.25, 0.5, 0.75])
    replay.example(bucket(5, 0.5, at=7.375), [7.375, 7.375, 7.375], [0, 2, 4])


@main_point
@behaviour
def test_capacity(replay):
    """Only capacity requests may wait; the next gets None."""
    replay.example(bucket(2, 1), [0, 0, 0, 0], [0, 1, 2, None], exact=True)
    replay.example(bucket(1, 1), [0, 0, 0, 0], [0, 1, None, None], exact=True)
    replay.example(bucket(2, 1), [0, 0, 0, 0.25, 0.875], [0, 1, 2, None, None])


@timing
@prefers_monotonic
def test_waits_shrink(replay):
    """A wait runs from now to one gap after the request before."""
    replay.example(bucket(3, 1), [0, 0, 0.25], [0, 1, 1.75])
    replay.example(bucket(3, 1), [0, 0.25], [0, 0.75])
    replay.example(bucket(3, 1), [0, 0, 1.5], [0, 1, 0.5])
    replay.example(bucket(3, 1), [0, 0.875, 1.875, 2.875], [0, 0.125, 0.125, 0.125])


@timing
def test_idle(replay):
    """After a pause one leaves at once, and no burst is saved up."""
    replay.example(bucket(2, 1), [0, 1, 2.5, 3.75], [0, 0, 0, 0])
    replay.example(bucket(2, 1), [0, 10, 10, 10, 10], [0, 0, 1, 2, None])
    replay.example(bucket(2, 1), [60.25, 60.25], [0, 1])
    replay.example(bucket(2, 1 / 64), [0, 0, 0, *[30 * DAY] * 4], [0, 64, 128, 0, 64, 128, None])


@timing
def test_room(replay):
    """A request frees its place at the instant that it leaves."""
    replay.example(bucket(1, 1), [0, 0, 1.5, 1.5], [0, 1, 0.5, None])
    replay.example(bucket(3, 1), [0, 0, 0, 0, 2.5, 2.5, 2.5], [0, 1, 2, 3, 1.5, 2.5, None])
    replay.example(bucket(1, 1), [0, 0, 1, 1], [0, 1, 1, None], exact=True)
    replay.example(bucket(2, 0.5), [0, 0, 0, 2, 2], [0, 2, 4, 4, None], exact=True)


@timing
def test_refusals(replay):
    """A refused request books nothing."""
    replay.example(bucket(1, 1), [0, 0, 0, 1.25], [0, 1, None, 0.75])
    replay.example(bucket(1, 1), [0, 0, 0.25, 0.5, 0.75, 1.25], [0, 1, None, None, None, 0.75])
    replay.example(bucket(1, 1), [0, 0, *[0] * 30, 2], [0, 1, *[None] * 30, 0])


@timing
def test_any_settings(replay):
    """Any rate and capacity work, to the millisecond."""
    replay.example(bucket(2, 1 / 4096), [0, 0, 1, 4095], [0, 4096, 8191, None])
    replay.example(bucket(1, 1 / 131_072), [0, 0, 100_000, 200_000], [0, 131_072, None, 62_144])
    # These are clear of ties, so no wrong answer is put down to rounding.
    replay.example(rough_bucket(5, 1), [0, 0.035, 0.985, 2.99], [0, 0.965, 1.015, 0.01], exact=True)
    replay.example(rough_bucket(1, 1), [0, 0, 0.99, 1.01], [0, 1, None, 0.99], exact=True)
    late = 400 * DAY
    replay.example(rough_bucket(1, 1), [late, late, late + 0.99, late + 1.01], [0, 1, None, 0.99], exact=True)
    replay.example(rough_bucket(3, 2.5), [0, *[0.125] * 4], [0, 0.275, 0.675, 1.075, None], exact=True)
    replay.example(rough_bucket(5, 3), [0] * 4, [0, 1 / 3, 2 / 3, 1], exact=True)
    replay.example(rough_bucket(5, 0.3), [0] * 4, [0, 10 / 3, 20 / 3, 10], exact=True)
    replay.example(rough_bucket(30, 1500), [0] * 20, [n / 1500 for n in range(20)], exact=True)
    replay.traffic([History(bucket(130, 8), [0] * 133)])


@behaviour
def test_separate(replay):
    """Two buckets share nothing."""
    replay.example([bucket(1, 1), bucket(1, 1)], [call(on=n % 2) for n in range(4)], [0, 0, 1, 1])
    steps = [0, 0, *[call(at=1, on=1)] * 4, 1, 5]
    replay.example([bucket(1, 0.25), bucket(2, 2, at=1)], steps, [0, 4, 0, 0.5, 1, None, None, 3])


@timing
def test_traffic(replay):
    """The rules hold through bursts, polling and long pauses."""
    settings = [(1, 1, 0), (2, 1, 0), (2, 0.5, 0.375), (3, 2, 0), (4, 0.25, 11.5), (5, 4, 2.625), (8, 8, 0)]
    replay.traffic(mixed(bucket(size, rate, at=made), size, size / rate) for size, rate, made in settings)


@behaviour
def test_ranges(search, ranges, replay):
    """The rules hold over the whole of the fine print's ranges."""
    search(bucket(ranges.capacity, ranges.leak_rate), pace=per_second, may_nap=False)
    # Code may change its ways above some size, and must be exact there too.
    for size in (int(number) + 2 for number in search.numbers() if 2 < number <= LARGEST_EXACT_SIZE):
        replay.traffic([History(bucket(size, 1), [0] * (size + 1) + [1, 1, 3, 3, 3])], rounding=0)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
