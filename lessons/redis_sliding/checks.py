from functools import partial
from itertools import product

from grader.checks import Subject, behaviour, call, concurrency, deep, kind, main_point, memory, output, timing
from lessons._shared import models
from lessons._shared.redis_long_runs import (
    FEW,
    bears_long_runs,
    expect_runs,
    ids_never_repeat,
    keys_never_repeat,
    past_own_counts,
)
from lessons._shared.redis_rules import (
    SHORT_GAPS,
    bears_a_flush_in_mid_call,
    bears_a_late_reply,
    bears_a_slow_start,
    bears_a_stall,
    bears_clocks_that_agree,
    bears_delays_in_a_flood,
    calls_to_be_remembered,
    expect_keys_to_go,
    keeps_retrying,
    keeps_users_apart,
    keeps_wide_names_apart,
    may_keep_rare_names,
    shared_keys_stay_level,
    shares_no_lock,
    shares_only_redis,
    stays_level_as_users_pass,
)
from lessons._shared.traffic import N, Y, mixed, per_window

log = Subject("RedisSlidingLog", "try_acquire", partial(models.PerUser, models.SlidingLog))
failure = kind("failure")
DAY = 86_400
MOST_CALLS_IN_ONE_RUN = 520


def ann(*times, on=0):
    return [call("ann", at=at, on=on) for at in times]


def grace(setup):
    """The seconds for which an idle user's keys may stay."""
    _, window = setup.args
    return 10 * window + 60


@behaviour
def test_limit(servers):
    """Each user gets limit requests, and the next is denied."""
    servers.replay.example(log(2, 60), ann(1, 2, 3), [Y, Y, N])
    servers.replay.example(log(1, 10), [call("ann"), call("bob")] * 2, [Y, Y, N, N])
    keeps_users_apart(servers, log(1, 10))


@timing
def test_slides(servers):
    """An admitted request counts for exactly one window."""
    example = servers.replay.example
    example(log(1, 10), ann(0, 5, 11), [Y, N, Y])
    example(log(2, 10), ann(0, 6, 11, 12), [Y, Y, Y, N])
    example(log(2, 60), ann(1, 30, 50, 61), [Y, Y, N, Y], exact=True)
    example(log(4, 10), ann(0, 1, 2, 8, 13, 13.5, 14, 15), [*[Y] * 7, N])
    example(log(2, 1), ann(0.75, 1, 1.625, 1.875), [Y, Y, N, Y])
    example(log(2, 10), ann(0.037, 5, 10.029, 10.045), [Y, Y, N, Y])
    # Just over 2 ms from the edge, after calls whose times a coarser clock rounds down or up.
    for at in 0.0999, 0.0049, 0.0001:
        example(log(2, 1), ann(at, 0.5, at + 0.9979, at + 1.0021), [Y, Y, N, Y], exact=True)
    # And just over 2 ms after another request, whose time it must not take for its own.
    example(log(2, 1), ann(0, 0.0021, 1, 1), [Y, Y, Y, N], exact=True)
    example(log(1, 30 * DAY), ann(0, 30 * DAY - 1, 30 * DAY + 1), [Y, N, Y])
    # This user always has an entry that counts, for longer than any one expiry may be.
    steady = [at for step in range(1, 15) for at in (step * 50, step * 50 + 1)]
    example(log(2, 60), ann(0, *steady), [Y, *[Y, N] * 14])


@main_point
@behaviour
def test_shared(servers):
    """All servers use the same logs and the same clock."""
    example, pair = servers.replay.example, [log(1, 10)] * 2
    example(pair, [*ann(0), *ann(1, on=1)], [Y, N])
    example([log(2, 10)] * 2, [*ann(0, on=1), *ann(6, 7, 11), *ann(12, on=1)], [Y, Y, N, Y, N])
    # A server that starts later finds the logs as they are.
    example([log(1, 10), log(1, 10, at=3)], [*ann(0), *ann(3, 11, on=1), *ann(12)], [Y, N, Y, N])
    shares_only_redis(servers, log(2, 10))


@behaviour
def test_same_instant(servers):
    """Requests count separately, however close together."""
    example = servers.replay.example
    example(log(2, 10), ann(0, 0, 0), [Y, Y, N])
    example([log(2, 10)] * 2, [*ann(0), *ann(0, on=1), *ann(0)], [Y, Y, N])
    # Two entries leave microseconds apart, so the two that replace them find the log at the same size.
    example(log(3, 10), ann(1, 1.00002, 6, 11.00001, 11.00003, 11.00004), [*[Y] * 5, N])
    bears_clocks_that_agree(servers, log(2, 10))


@memory
def test_keys_go(servers, student, clock, footprint):
    """An idle user leaves nothing behind."""
    limiter = student.RedisSlidingLog(servers.client(0), 1, 1)

    def visitors(number):
        """RedisSlidingLog(client, 1, 1) sees 8 new users, once or twice each. Then two hours pass."""
        for visitor in range(8):
            for _ in range(visitor % 2 + 1):
                limiter.try_acquire(f"visitor {number}.{visitor} ".ljust(200, "."))
        clock.advance(7200)

    footprint.stays_level(limiter, visitors, rounds=6, also=servers.stored_bytes, newcomers=4)
    stays_level_as_users_pass(servers, footprint, student.RedisSlidingLog(servers.client(0), 1, 60), rounds=6)
    for setup, steps in [
        (log(2, 1), [*ann(0, 0.5, 0.5), *ann(1.25, on=1)]),
        (log(1000, 1), ann(0)),
        (log(100, 60), ann(0)),
        (log(1, 30 * DAY), ann(0, 0)),
    ]:
        servers.keys_expire(setup, steps, within=grace(setup))


@memory
def test_log_stays_small(servers, student, clock, footprint):
    """A busy user's log does not grow with their calls."""
    limiter = student.RedisSlidingLog(servers.client(0), 2, 60)

    def calls(gap):
        for _ in range(25):
            clock.advance(gap)
            limiter.try_acquire("ann")

    def flood(_):
        """RedisSlidingLog(client, 2, 60) is flooded by one user, all within one window. Only 2 calls pass."""
        calls(gap=0)

    def steady(_):
        """RedisSlidingLog(client, 2, 60) gets a call every 40 s from one user."""
        calls(gap=40)

    for play_round in (flood, steady):
        footprint.stays_level(limiter, play_round, rounds=6, also=servers.stored_bytes)


@main_point
@concurrency
def test_races(servers):
    """Racing servers fill each place once, and waste none."""
    both = ann(0, 0)
    servers.race(log(1, 10), both)
    servers.race(log(3, 10), both, before=ann(0), at=1, after=ann(0))
    servers.race(log(2, 10), both, before=ann(0, 5), at=11, after=ann(0))
    shares_no_lock(servers, log(1, 10))


@concurrency
def test_races_in_time(servers):
    """The log stays right when time passes during a race."""
    servers.race(log(1, 10), ann(0, 0), passing=1.5)
    servers.race(log(2, 10), ann(0, 0), before=ann(0, 5), at=9, passing=2)
    bears_a_late_reply(servers, log(1, 10))
    bears_a_slow_start(servers, partial(log, 1, 10))
    bears_a_stall(servers, log, limit=2)


@failure
def test_mishaps(servers):
    """A dying server or a SCRIPT FLUSH does no harm."""
    setup = log(2, 60)
    # A key that never expires even without a crash is not the crash's fault, so show that first.
    servers.keys_expire(setup, ann(0), within=grace(setup))
    servers.crashes(setup, call("ann"), after=ann(61, 62, 63), within=grace(setup))
    servers.crashes(setup, call("ann", at=40), before=ann(0), after=ann(70, 71, 101), within=grace(setup))
    steps = [*ann(0), servers.flush_scripts(), *ann(1, on=1), servers.flush_scripts(1), *ann(2, 3)]
    servers.replay.example([log(3, 10)] * 2, steps, [Y, Y, Y, N])
    bears_a_flush_in_mid_call(servers, log(1, 10))


@timing
def test_traffic(servers):
    """The rules hold through bursts, polling and long pauses."""

    def request(rng):
        return (rng.choice(["ann", "ann", "ann", "bob"]),)

    setups = [log(1, 1), log(2, 4), log(3, 10), log(5, 60)]
    servers.replay.traffic(mixed(setup, *setup.args, request, calls=37, servers=2) for setup in setups)


@deep
@concurrency
def test_lost_races(servers, ranges):
    """A server that keeps losing races still gives the right answer."""
    keeps_retrying(servers, log, ranges.lost_races.most)
    expect_keys_to_go(servers, 10 * 3600 + 60, "With a window of an hour, a server loses many races in a row.")


@behaviour
def test_ranges(servers, student, clock, footprint, search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    search(log(ranges.limit, ranges.window), call(ranges.user), pace=per_window, on=servers, calls=1450)
    # In a log this long, short random members collide.
    most = ranges.limit.most
    search.total(log(most, 3600), call("ann"), every=0, calls=most + 1, between=(most, most), on=servers)
    expect_keys_to_go(servers, grace(log(most, 3600)), f"One user fills RedisSlidingLog(client, {most}, 3600).")
    ids_never_repeat(servers, search, log)
    # Past a length that the source names, times may be kept more roughly.
    if lengths := [int(number) for number in search.numbers() if FEW <= number < most - 2]:
        limit = max(lengths) + 2
        runs = [(call("ann", at=0.9999), limit, Y), (call("ann", at=3600.9978), 1, N)]
        expect_runs(servers, log(limit, 3600), runs, "However long the log, each entry counts for a whole window.")
    bears_long_runs(servers, search, log)
    keeps_wide_names_apart(servers, log(1, 10), ranges.user.most, within=160)
    keys_never_repeat(servers, log(1, 3600))
    bears_delays_in_a_flood(servers, search, log)
    # The key must last for its newest entry, however soon that follows the one before.
    for window, gap in product((60, ranges.window.most), SHORT_GAPS):
        if gap < window:
            end = window + gap - 0.008
            servers.replay.example(log(2, window), ann(0, gap, end, end), [Y, Y, Y, N])
    one_a_minute = student.RedisSlidingLog(servers.client(0), 1, 60)
    many = calls_to_be_remembered(servers, search, footprint, one_a_minute)
    shared_keys_stay_level(servers, search, footprint, one_a_minute)
    if many:
        stays_level_as_users_pass(servers, footprint, one_a_minute, rounds=6, calls=(many,))
    if (denials := min(past_own_counts(search), MOST_CALLS_IN_ONE_RUN)) > FEW + 2:
        clock.call_after([0] * denials, one_a_minute.try_acquire, "ann")

        def flood(_):
            """RedisSlidingLog(client, 1, 60) has denied one user very many times, and they keep calling."""
            clock.call_after([0] * 25, one_a_minute.try_acquire, "ann")

        footprint.stays_level(one_a_minute, flood, rounds=6, also=servers.stored_bytes)
    servers.store.reset()
    one_a_minute = student.RedisSlidingLog(servers.client(0), 1, 60)
    if may_keep_rare_names(search, footprint, one_a_minute, ranges.user.most):
        stays_level_as_users_pass(servers, footprint, one_a_minute, rounds=6, length=ranges.user.most)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
