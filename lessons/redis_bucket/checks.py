import re
from functools import partial

from grader.checks import Failure, Subject, behaviour, call, concurrency, deep, kind, main_point, memory, output, timing
from lessons._shared import models
from lessons._shared.redis_long_runs import bears_long_runs, expect_runs, keys_never_repeat, past_own_counts
from lessons._shared.redis_rules import (
    SHORT_GAPS,
    USUAL_LENGTH,
    bears_a_flush_in_mid_call,
    bears_a_late_reply,
    bears_a_slow_start,
    bears_a_stall,
    bears_clocks_that_agree,
    bears_delays_in_a_flood,
    calls_to_be_remembered,
    expect_keys_to_go,
    keeps_users_apart,
    keeps_wide_names_apart,
    may_keep_rare_names,
    shared_keys_stay_level,
    shares_no_lock,
    shares_only_redis,
    stays_level_as_users_pass,
    visitor_name,
)
from lessons._shared.traffic import N, Y, mixed, per_second

bucket = Subject("RedisTokenBucket", "try_acquire", partial(models.PerUser, models.TokenBucket))
failure = kind("failure")
DAY = 86_400
MONTH = 30 * DAY
# The fine print's 2 ms, and the 2.6 ms for which a billionth of a token lasts at one a month.
MARGIN = 0.005


def ann(*times, on=0):
    return [call("ann", at=at, on=on) for at in times]


def costs(*amounts, at=0, on=0):
    return [call("ann", amount, at=at, on=on) for amount in amounts]


def filling(capacity, seconds):
    return bucket(capacity, capacity / seconds)


def grace(setup):
    """The seconds for which an idle user's keys may stay."""
    capacity, rate = setup.args
    return 10 * capacity / rate + 60


def keeps_small_change(servers, capacity, gap, calls):
    """A millisecond earns a fraction of a token that a count of 14 digits rounds away, always in one direction."""
    __tracebackhide__ = True
    rate = 1144.9
    setup, sips = bucket(capacity, rate), [call("ann", 2, at=0.00006 + turn * gap) for turn in range(calls)]
    left = capacity - 2 * calls + rate * (calls - 1) * gap
    # Three milliseconds' worth, which is more than the fine print forgives.
    more, less = round(left + 0.003 * rate), round(left - 0.003 * rate)
    running = servers.start([setup])
    running.play(sips)
    for cost, right in (more, N), (less, Y):
        if running.play(costs(cost, at=sips[-1].at)) != [right]:
            raise Failure(
                f"RedisTokenBucket(client, {capacity}, {rate}) is asked for 2 tokens every {gap * 1000:g} ms, "
                f"{calls} times. That leaves {left:,.1f}, so a cost of {cost:,} should then be {right}. Yours is not.",
                "A small error on each call has added up. Does every gap count, and do saved numbers keep all digits?",
                symptom=("adds up", right, gap < 0.001),
            )


def keeps_slow_refills(servers):
    """Each call earns 0.0000000444... tokens, so a count that is cut to ten places or fewer is short every time."""
    __tracebackhide__ = True
    calls = 80
    sips = ann(*(turn * 0.1152 for turn in range(calls)))
    steps = [*sips, *ann(MONTH - MARGIN, MONTH + MARGIN, MONTH + 1)]
    servers.replay.example(bucket(calls, 1 / MONTH), steps, [*[Y] * calls, N, Y, N], exact=True)


def keeps_finer_refills(servers, search):
    """A cut at 11 or 12 places takes many more calls to add up, so they are made only for code that hints at one.

    Call this while Redis holds a fraction of a token.
    """
    __tracebackhide__ = True
    stored = repr([key.value for key in servers.store.contents()])
    hints = {*search.numbers(), *map(len, re.findall(r"\.(\d+)", stored))}
    for places, calls in (11, 600), (12, 9000):
        if hints & {places, 10**places, 10**-places}:
            margin = MARGIN + calls * 0.5e-6
            early, late = ann(MONTH - margin, MONTH + margin)
            runs = [(call("ann"), 1, Y), (call("ann"), calls, N, 0.1152), (early, 1, N), (late, 1, Y)]
            why = "A small error on each call has added up. Do the numbers that you save keep all their digits?"
            expect_runs(servers, bucket(1, 1 / MONTH), runs, why)


def keeps_the_whole_rate(servers):
    """These rates are 1.0444... times a power of ten, so a cut at any digit shows after ten years."""
    __tracebackhide__ = True
    for seconds, lots in (45_000_000, 7), (4500, 70_000):
        tokens, due = 47 * lots, seconds * lots
        # The gap between two tokens may be rounded to a nanosecond.
        margin = MARGIN + tokens * 1e-9
        steps = [*costs(tokens + 1), *costs(tokens, at=due - margin), *costs(tokens, at=due + margin)]
        servers.replay.example(bucket(tokens + 1, 47 / seconds), steps, [Y, N, Y], exact=True)


def forgets_visitors(servers, footprint, clock, limiter, most_calls, length=USUAL_LENGTH):
    """`limiter` is the student's object, with a capacity and a rate of 1."""
    __tracebackhide__ = True

    def visitors(number):
        for visitor in range(8):
            for _ in range(most_calls if visitor % 2 else 1):
                limiter.try_acquire(visitor_name(f"{number}.{visitor} ", length))
        clock.advance(7200)

    visitors.__doc__ = (
        f"RedisTokenBucket(client, 1, 1) sees 8 new users, 1 or {most_calls} times. Then two hours pass. "
        f"Each name has {length:,} characters."
    )
    footprint.stays_level(limiter, visitors, rounds=6, also=servers.stored_bytes, newcomers=4)


@behaviour
def test_starts_full(servers):
    """Each user starts with a full bucket of their own."""
    servers.replay.example(bucket(3, 1), ann(0, 0, 0, 0), [Y, Y, Y, N], exact=True)
    servers.replay.example(bucket(1, 1), [call("ann"), call("bob")] * 2, [Y, Y, N, N])
    keeps_users_apart(servers, bucket(1, 0.125))


@behaviour
def test_costs(servers):
    """A request pays its whole cost, or nothing."""
    example = servers.replay.example
    example(bucket(5, 1), costs(3, 3, 2, 1), [Y, N, Y, N])
    example(bucket(10, 1), costs(11, 5, 100, 5), [N, Y, N, Y])
    example(bucket(3, 1), [*costs(3), *costs(4, 3, 2, 1, at=2.5), *costs(4, 3, at=60)], [Y, N, N, Y, N, N, Y])
    example(bucket(1_000_000, 1), costs(1_000_001, 1, 999_998, 2, 1, 1), [N, Y, Y, N, Y, N])
    example(bucket(2, 1), costs(2**16 + 1, 2**32 + 1, 2**41, 2), [N, N, N, Y])


@timing
def test_refills(servers):
    """Tokens come back at refill_rate, up to the capacity."""
    example = servers.replay.example
    example(bucket(2, 1), ann(0, 0, 1, 1), [Y, Y, Y, N], exact=True)
    example(bucket(2, 1), ann(0, 0, 1.5, 2), [Y, Y, Y, Y])
    example(bucket(1, 1), ann(0, 0.25, 0.5, 0.98, 1.02), [Y, N, N, N, Y])
    example(bucket(4, 1), [*costs(1), *costs(4, 1, at=2.75), *costs(1, at=3.25)], [Y, Y, N, N])
    example(bucket(1, 1), ann(5, 5, 30 * DAY, 30 * DAY), [Y, N, Y, N])
    example(bucket(100, 100 / 60), [*costs(99), *costs(52, 50, at=30)], [Y, N, Y])
    example(bucket(100, 1000), [*costs(99), *costs(45, 30, at=0.035)], [Y, N, Y])
    # Just over 2 ms from a whole token, after calls whose times a coarser clock rounds down or up.
    for at in 0.0999, 0.0049, 0.0001:
        example(bucket(2, 1), [*costs(2, at=at), *ann(at + 0.9979, at + 1.0021)], [Y, N, Y], exact=True)
    # Refills this small vanish if the saved count keeps only two decimal places.
    drip = ann(*(step * 4 for step in range(1, 11)))
    example(bucket(12, 1 / 1024), [*ann(0), *drip, *costs(2, at=1020), *costs(2, at=1028)], [*[Y] * 11, N, Y])


@main_point
@behaviour
def test_shared(servers):
    """All servers use the same buckets and the same clock."""
    example, pair = servers.replay.example, [bucket(2, 1)] * 2
    example(pair, [*ann(0, 0), *ann(0, on=1)], [Y, Y, N])
    example(pair, [*ann(0, on=1), *ann(0, 0), *ann(1.25, on=1), *ann(1.25)], [Y, Y, N, Y, N])
    # A server that starts later finds the buckets as they are.
    example([bucket(1, 0.125), bucket(1, 0.125, at=3)], [*ann(0), *ann(3, 9, on=1), *ann(9)], [Y, N, Y, N])
    shares_only_redis(servers, bucket(2, 0.125))


@timing
def test_keys_last(servers):
    """No key expires before its bucket would be full."""
    example = servers.replay.example
    example(bucket(3, 2), [*costs(3), *costs(3, 2, at=1.375)], [Y, N, Y])
    example(bucket(9, 4), [*costs(9), *costs(9, 8, at=2.125)], [Y, N, Y])
    example(bucket(4, 1), [*ann(0, 0, 0, 0), *costs(4, at=3.75)], [Y, Y, Y, Y, N])
    example(bucket(2, 1), [*costs(2), *costs(2, at=1.5), *costs(2, 1, at=2.25)], [Y, N, Y, N])
    example(bucket(100, 0.00001), [*costs(100), *costs(100, 99, at=9_950_000)], [Y, N, Y])
    # The longest time to fill. Another user calls meanwhile, as no pause is that long.
    others = [call("bob", at=at) for at in (300_000_000, 600_000_000, 900_000_000)]
    example(bucket(385, 1 / 2_592_000), [*costs(385), *others, *costs(385, at=995_000_000)], [Y, Y, Y, Y, N])
    # This user never lets the bucket fill, for longer than any one expiry may be.
    steady = [step for turn in range(1, 23) for step in costs(2, 1, at=turn * 32 + 0.5)]
    example(bucket(2, 1 / 32), [*costs(2), *steady], [Y, *[N, Y] * 22])


@memory
def test_keys_go(servers, student, clock, footprint):
    """An idle user leaves nothing behind."""
    forgets_visitors(servers, footprint, clock, student.RedisTokenBucket(servers.client(0), 1, 1), most_calls=2)
    for setup, steps in [
        (bucket(2, 1), [*ann(0, 0, 0), *ann(1.5, on=1)]),
        (bucket(1, 16), costs(2, 1)),
        (bucket(1000, 100), costs(1000)),
        (bucket(2**40, 100_000), costs(1, 2**40)),
        (bucket(10_000, 100_000), costs(1, 9999, 1)),
        (bucket(3, 1 / (30 * DAY)), costs(1, 2, 1)),
    ]:
        servers.keys_expire(setup, steps, within=grace(setup))


@main_point
@concurrency
def test_races(servers):
    """Racing servers spend each token once, and waste none."""
    both = ann(0, 0)
    servers.race(bucket(1, 1), both)
    servers.race(bucket(3, 1), both, before=ann(0), after=ann(0))
    # A request that is going to be denied must not hold tokens in the meantime.
    servers.race(bucket(3, 1), costs(3, 1), before=ann(0), after=ann(0, 0))
    shares_no_lock(servers, bucket(1, 0.125))


@concurrency
def test_races_in_time(servers):
    """The count stays right when time passes during a race."""
    # No bucket has time to fill up, so no key expires between `client.time()` and the command that uses its reply.
    servers.race(bucket(2, 1), ann(0, 0), passing=0.75)
    servers.race(bucket(4, 1), ann(0, 0), before=costs(2), passing=0.75, after=ann(0))
    servers.race(bucket(4, 1), ann(0, 0), before=costs(4), at=0.5, passing=0.75)
    bears_a_late_reply(servers, bucket(1, 0.1))
    bears_a_slow_start(servers, partial(bucket, 1, 0.1))
    bears_a_stall(servers, filling)


@failure
def test_mishaps(servers):
    """A dying server or a SCRIPT FLUSH does no harm."""
    setup = bucket(2, 1 / 64)
    # A key that never expires even without a crash is not the crash's fault, so show that first.
    servers.keys_expire(setup, ann(0), within=grace(setup))
    servers.crashes(setup, call("ann"), after=ann(70, 70, 70), within=grace(setup))
    servers.crashes(setup, call("ann", at=80), before=costs(2), after=ann(150, 150, 150), within=grace(setup))
    servers.crashes(setup, call("ann", 2), before=ann(0), after=costs(2, 1, at=70), within=grace(setup))
    steps = [*ann(0), servers.flush_scripts(), *ann(0, on=1), servers.flush_scripts(), *ann(0, 0)]
    servers.replay.example([bucket(3, 1)] * 2, steps, [Y, Y, Y, N])
    bears_a_flush_in_mid_call(servers, bucket(1, 0.1))


@timing
def test_traffic(servers):
    """The rules hold through bursts, polling and long pauses."""

    def traffic(capacity, rate, priced):
        def request(rng):
            user = rng.choice(["ann", "ann", "ann", "bob"])
            return (user, rng.choice([1, 2, rng.randint(1, capacity + 1)])) if priced else (user,)

        return mixed(bucket(capacity, rate), capacity, capacity / rate, request, calls=27, servers=2)

    settings = [(1, 1, False), (2, 0.5, False), (3, 2, False), (5, 4, True), (8, 0.25, True)]
    servers.replay.traffic(traffic(*each) for each in settings)
    bears_clocks_that_agree(servers, bucket(2, 0.125))


@deep
@concurrency
def test_lost_races(servers, ranges):
    """A server that keeps losing races still gives the right answer."""
    # Halving costs spend whatever is left, and so show whether every call was paid for.
    after = costs(*(2**power for power in reversed(range(10))))
    servers.race.losing(bucket(1000, 1 / DAY), call("ann"), times=ranges.lost_races.most, after=after, unit="token")
    expect_keys_to_go(servers, grace(bucket(1000, 1 / DAY)), "A server loses many races in a row.")


@behaviour
def test_ranges(servers, student, clock, footprint, search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    setup, request = bucket(ranges.capacity, ranges.refill_rate), call(ranges.user, ranges.cost)
    search(setup, request, pace=per_second, on=servers, longest_period=ranges.time_to_fill.most)
    # A second's refill is under a millionth of a token here, and the key must last for years.
    slow = bucket(300, 1 / MONTH)
    steps = [*costs(299), *ann(1, MONTH - 0.5, MONTH + 0.5), *costs(100, 99, at=100 * MONTH + 1)]
    servers.replay.example(slow, steps, [Y, Y, N, Y, N, Y])
    keeps_small_change(servers, ranges.capacity.most, gap=0.001, calls=120)
    # No gap is too short to earn anything. The source may name one, in seconds, milliseconds or microseconds.
    named = (number / unit for number in search.numbers() for unit in (1, 1000, 10**6))
    gap = 0.9 * min([0.0005, *(it for it in named if it >= 0.00001)])
    keeps_small_change(servers, 10_000, gap, calls=round(0.0045 / gap) + 1)
    keeps_slow_refills(servers)
    keeps_finer_refills(servers, search)
    keeps_the_whole_rate(servers)
    # So many seconds are rounded down at any digit, and the key must last for them all.
    size = 144_444_433
    servers.replay.example(bucket(size, 1), [*costs(size), *costs(size, at=size - 0.5)], [Y, N], exact=True)
    # So are the 1.444... tokens that are missing here.
    for denied in [], costs(2, at=MONTH * 14 / 9):
        steps = [*costs(2), *costs(1, at=MONTH * 14 / 9), *denied, *costs(2, at=3 * MONTH - 0.5)]
        servers.replay.example(bucket(2, 1 / MONTH), steps, [Y, Y, *[N] * len(denied), N], exact=True)
    bears_long_runs(servers, search, filling)
    bears_delays_in_a_flood(servers, search, filling)
    runs = [(call("ann", 2), past_own_counts(search), N), (call("ann"), 1, Y)]
    expect_runs(servers, bucket(1, 1), runs, "A request that costs more than the capacity takes nothing.", within=70)
    keeps_wide_names_apart(servers, bucket(1, 0.1), ranges.user.most, within=160)
    keys_never_repeat(servers, bucket(1, 1 / 3600))
    # The key must last for the latest request, however soon that follows the one before.
    for gap in SHORT_GAPS:
        steps = [*costs(1), *costs(10**9, at=gap), *costs(10**9, at=gap + 10**6 - 0.008)]
        servers.replay.example(bucket(10**9, 1000), steps, [Y, Y, N])
    # And however little that request adds to the time to fill.
    for small in 3, 90, 5000:
        steps = [*costs(size - small, small), *costs(size, at=size - 0.5)]
        servers.replay.example(bucket(size, 1), steps, [Y, Y, N], exact=True)
    limiter, one_a_minute = (student.RedisTokenBucket(servers.client(0), 1, rate) for rate in (1, 1 / 60))
    many = calls_to_be_remembered(servers, search, footprint, limiter)
    shared_keys_stay_level(servers, search, footprint, one_a_minute)
    if many:
        forgets_visitors(servers, footprint, clock, limiter, many)
    if may_keep_rare_names(search, footprint, limiter, ranges.user.most):
        forgets_visitors(servers, footprint, clock, limiter, 2, ranges.user.most)
    # The object may take its time to forget, so only Redis is weighed.
    stays_level_as_users_pass(servers, footprint, one_a_minute, rounds=6, calls=(many or 2,), only_redis=True)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
