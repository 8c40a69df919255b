from functools import partial

from grader.checks import History, Subject, behaviour, call, concurrency, deep, kind, main_point, memory, output, timing
from lessons._shared.models import PerUser
from lessons._shared.redis_long_runs import FEW, bears_long_runs, expect_runs, keys_never_repeat, past_own_counts
from lessons._shared.redis_rules import (
    PROBE,
    bears_a_flush_in_mid_call,
    bears_a_late_reply,
    bears_a_slow_start,
    bears_a_stall,
    bears_clocks_that_agree,
    bears_delays_in_a_flood,
    calls_to_be_remembered,
    expect_keys_to_go,
    keeps_retrying,
    keeps_wide_names_apart,
    may_keep_rare_names,
    rivals,
    shared_keys_stay_level,
    shares_no_lock,
    shares_only_redis,
    stays_level_as_users_pass,
)
from lessons._shared.traffic import N, Y, mixed, per_window
from lessons.redis_window.model import FirstRequestWindow
from lessons.redis_window.probes import stall_in_each_gap

limiter = Subject("RedisFixedWindow", "try_acquire", partial(PerUser, FirstRequestWindow))
failure = kind("failure")
A, B = 0, 1
MONTH = 30 * 86_400

# Names that become one when they are trimmed, folded, split or cut short, and names that need quoting.
AWKWARD_NAMES = ["ann", "Ann", "ann ", "ann:", "ann:1", "ann_1", "ann1", "a*", "", "o'n\"eil", "zo\xeb", "zo\xe9"]
AWKWARD_NAMES += ["x" * 70 + "1", "x" * 70 + "2"]


def calls(user, *times, on=A):
    return [call(user, at=at, on=on) for at in times]


def ann(*times, on=A):
    return calls("ann", *times, on=on)


def bob(*times, on=A):
    return calls("bob", *times, on=on)


def someone(rng):
    return (f"user{rng.choice([1, 1, 1, 2, 11])}",)


@behaviour
def test_limit(servers):
    """Allows limit calls in a window, and denies the rest."""
    servers.replay.example(limiter(2, 10), ann(1, 1, 1, 1), [Y, Y, N, N])
    servers.replay.example(limiter(1, 10), ann(1, 2, 3), [Y, N, N])
    servers.replay.example(limiter(12, 60), ann(1) * 14, [Y] * 12 + [N] * 2)


@behaviour
def test_users(servers, student):
    """Each user has a count of their own, whatever their name."""
    servers.replay.example(limiter(1, 10), ann(1) + bob(1) + ann(1) + bob(1), [Y, Y, N, N])
    servers.replay.traffic([History(limiter(1, 10), [call(user) for user in AWKWARD_NAMES * 2])])
    servers.store.reset()
    student.RedisFixedWindow(servers.client(A), 2, 10).try_acquire(PROBE)
    for other in rivals([key.name.decode(errors="replace") for key in servers.store.contents()[:6]]):
        for pair in (PROBE, other), (other, PROBE):
            steps = [call(user, at=at) for at in (0, 1, 2, 11, 12, 13, 22, 23, 24) for user in pair]
            servers.replay.example(limiter(2, 10), steps, [Y, Y, Y, Y, N, N] * 3)


@timing
def test_window(servers):
    """A window lasts window seconds from the user's first request."""
    example = servers.replay.example
    example(limiter(2, 10), ann(1, 1, 1, 12, 12, 12, 23, 23, 23), [Y, Y, N] * 3)
    example(limiter(1, 10), ann(7, 11, 16, 18, 27, 29), [Y, N, N, Y, N, Y])
    # Neither allowed calls nor denied ones push its end back, and unused permits are not saved up.
    example(limiter(2, 10), ann(0, 6, 12, 12, 12), [Y, Y, Y, Y, N])
    example(limiter(3, 10), ann(0, 104, 104, 113, 113, 115), [Y, Y, Y, Y, N, Y])
    example(limiter(1, 10), ann(1) + bob(6) + ann(12) + bob(12, 17) + ann(17), [Y, Y, Y, N, Y, N])
    example(limiter(1, 1), ann(0.66, 1.65, 1.67, 2.66, 2.68), [Y, N, Y, N, Y])
    # Just over 2 ms from the end, after openings that a coarser clock rounds down or up.
    for opens in 0.0999, 0.0049, 0.0001:
        example(limiter(1, 1), ann(opens, opens + 0.9979, opens + 1.0021), [Y, N, Y], exact=True)
    example(limiter(1, 86_400), ann(5, 4000, 86_404, 86_406, 86_407), [Y, N, N, Y, N])


@main_point
@behaviour
def test_servers(servers):
    """All servers share one count, though their clocks disagree."""
    example = servers.replay.example
    example([limiter(1, 10)] * 2, ann(1) + ann(1, on=B), [Y, N])
    example([limiter(1, 10)] * 2, ann(1, on=B) + ann(1, 10, 12) + ann(12, 21, 23, on=B), [Y, N, N, Y, N, N, Y])
    # A server that starts late finds the counts as they are.
    example([limiter(2, 10), limiter(2, 10, at=3)], ann(1) + ann(4, 4, on=B) + ann(5, 12), [Y, Y, N, N, Y])
    # Redis forgets its scripts whenever it restarts.
    steps = [*ann(1), servers.flush_scripts(2), *ann(3), servers.flush_scripts(3), *ann(3, 12)]
    example(limiter(2, 10), steps, [Y, Y, N, Y])
    shares_only_redis(servers, limiter(2, 10))


@timing
def test_traffic(servers):
    """Gives the right answers on mixed traffic to three servers."""
    setups = [limiter(1, 1), limiter(2, 10), limiter(3, 7, at=3), limiter(5, 60, at=100)]
    servers.replay.traffic(mixed(setup, *setup.args, someone, calls=47, servers=3) for setup in setups)
    bears_clocks_that_agree(servers, limiter(2, 10))


@memory
def test_keys_expire(servers):
    """Every key of an idle user expires."""
    servers.keys_expire(limiter(2, 1), ann(0, 0, 0, 2), within=70)
    servers.keys_expire(limiter(1, 60), ann(0, 30, 95), within=660)
    servers.keys_expire(limiter(1000, 1), ann(0, 0), within=70)
    servers.keys_expire(limiter(1, MONTH), ann(0, 0), within=10 * MONTH + 60)


@memory
def test_memory(servers, student, footprint):
    """Memory stays level as users come and go."""
    stays_level_as_users_pass(servers, footprint, student.RedisFixedWindow(servers.client(A), 1, 60))


@main_point
@concurrency
def test_races(servers):
    """Two servers that race allow exactly limit calls."""
    both = ann(0, 0)
    servers.race(limiter(1, 10), both, after=ann(1, 11))
    servers.race(limiter(2, 10), both, before=ann(0), at=1, after=ann(1, 10))
    # With room for both, neither may be denied, and both must be counted.
    servers.race(limiter(3, 10), both, after=ann(1, 1))
    servers.race(limiter(1, 10), both, before=ann(0), at=11, after=ann(1))
    shares_no_lock(servers, limiter(1, 10))


@main_point
@failure
def test_crash(servers):
    """A server that dies in mid-call locks nobody out."""
    later = ann(23, 23, 23, 34)
    servers.crashes(limiter(2, 10), call("ann"), after=ann(1, 1, 1) + later, within=160)
    servers.crashes(limiter(2, 10), call("ann", at=4), before=ann(0), after=ann(5, 5, 11) + later, within=160)
    servers.crashes(limiter(1, 10), call("ann", at=4), before=ann(0), after=ann(5, 11) + later, within=160)
    servers.crashes(limiter(2, 10), call("ann", at=11), before=ann(0, 0), after=ann(12, 12, 12) + later, within=160)


@concurrency
def test_slow_server(servers, student, clock):
    """Time may pass, and scripts may go, in mid-call."""
    for earlier in range(3):
        stall_in_each_gap(servers, clock, student.RedisFixedWindow, 2, 10, earlier)
    servers.race(limiter(2, 10), ann(0), before=ann(0), at=9, passing=2, after=ann(1, 1, 1, 13))
    servers.race(limiter(1, 10), ann(0, 0), before=ann(0), at=9, passing=2, after=ann(1, 13))
    bears_a_late_reply(servers, limiter(1, 10))
    bears_a_flush_in_mid_call(servers, limiter(1, 10))
    bears_a_slow_start(servers, partial(limiter, 1, 10))
    bears_a_stall(servers, limiter, limit=2)


@deep
@concurrency
def test_lost_races(servers, ranges):
    """A server that loses many races, or stalls, is still right."""
    keeps_retrying(servers, limiter, ranges.lost_races.most)
    expect_keys_to_go(servers, 10 * 3600 + 60, "With a window of an hour, a server loses many races in a row.")
    # Long enough for any key to go, a lock included.
    servers.race(limiter(1, 10), ann(0, 0), passing=200, after=ann(1))


@behaviour
def test_ranges(servers, student, footprint, search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    search(limiter(ranges.limit, ranges.window), call(ranges.user), pace=per_window, on=servers)
    # More calls are allowed, and more denied, than one byte can count.
    search.total(limiter(260, 3600), call("ann"), every=0, calls=530, between=(260, 260), on=servers)
    expect_keys_to_go(servers, 10 * 3600 + 60, "RedisFixedWindow(client, 260, 3600) gets 530 calls from one user.")
    # A count that is not kept as a plain number may have too few places for the largest limit.
    if search.numbers() or [key.value for key in servers.store.contents()] not in ([b"260"], [b"530"]):
        most = ranges.limit.most
        search.total(limiter(most, 3600), call("ann"), every=0, calls=most + 30, between=(most, most), on=servers)
    bears_long_runs(servers, search, limiter)
    if (limit := min(past_own_counts(search), ranges.limit.most)) > FEW + 2:
        first, rush, later = ann(0, 2, 4.01)
        runs = [(first, 1, Y), (rush, limit - 1, Y), (later, 2, Y)]
        expect_runs(servers, limiter(limit, 4), runs, "No number of allowed calls moves the end of a window.")
    keeps_wide_names_apart(servers, limiter(1, 10), ranges.user.most, within=160)
    keys_never_repeat(servers, limiter(1, 3600))
    bears_delays_in_a_flood(servers, search, limiter)
    one_a_minute = student.RedisFixedWindow(servers.client(A), 1, 60)
    many = calls_to_be_remembered(servers, search, footprint, one_a_minute)
    shared_keys_stay_level(servers, search, footprint, one_a_minute)
    if many:
        stays_level_as_users_pass(servers, footprint, one_a_minute, rounds=6, calls=(many,))
    servers.store.reset()
    one_a_minute = student.RedisFixedWindow(servers.client(A), 1, 60)
    if may_keep_rare_names(search, footprint, one_a_minute, ranges.user.most):
        stays_level_as_users_pass(servers, footprint, one_a_minute, length=ranges.user.most)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
