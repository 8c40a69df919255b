import random
from itertools import count, cycle

import pytest

from grader.checks import Failure, behaviour, call, concurrency, kind, main_point, memory, output, timing
from lessons._shared.redis_rules import PROBE, keeps_retrying, rivals, shares_no_lock, shares_only_redis
from lessons._shared.sizes import long_run, own_values
from lessons._shared.traffic import N, Y
from lessons.leases.story import Calls, LaggingCall, SetLimit, SetWallClock, SlowCall, Teller, limiter

failure, cluster = kind("failure"), kind("cluster")
A, B, C = 0, 1, 2
DAY = 86_400


@pytest.fixture
def tell(servers):
    """Takes (limit, window, batch) and a story, and holds the servers to the task's three rules."""
    return Teller(servers)


def ann(*times, on=A):
    return [call("ann", at=at, on=on) for at in times]


@behaviour
def test_one_server(servers):
    """One server allows exactly limit calls for each user."""
    example = servers.replay.example
    example(limiter(2, 10, 1), ann(1, 1, 1), [Y, Y, N])
    example(limiter(4, 10, 2), ann(1, 2, 3, 4, 5, 6), [Y, Y, Y, Y, N, N])
    example(limiter(3, 10, 2), ann(1, 1, 1, 1), [Y, Y, Y, N])
    example(limiter(1, 10, 5), ann(1, 1), [Y, N])
    example(limiter(2, 10, 2), [call(user, at=1) for user in ("ann", "bob") * 3], [Y, Y, Y, Y, N, N])


@timing
def test_windows(servers):
    """Each window has tokens of its own, and a lease ends with it."""
    example = servers.replay.example
    example(limiter(1, 10, 1), ann(7, 9, 11, 19, 21), [Y, N, Y, N, Y])
    example(limiter(2, 10, 2), ann(7, 11, 11, 11), [Y, Y, Y, N])
    example(limiter(2, 10, 2), ann(0.75, 9.997, 9.997, 10.003, 10.003, 10.003), [Y, Y, N, Y, Y, N], exact=True)
    example(limiter(3, 1, 3), ann(0.0999, 0.9979, 1.0021, 1.5, 1.5, 1.5), [Y, Y, Y, Y, Y, N], exact=True)


@main_point
@behaviour
def test_shared(servers, tell):
    """Servers share one limit, and strand less than a batch each."""
    tell((4, 10, 2), [Calls(A, 1, 2), Calls(B, 2, 3), Calls(A, 3, 2)])
    # Server A goes quiet, or dies, with tokens in hand.
    tell((10, 10, 3), [Calls(A, 1), Calls(B, 2, 11), Calls(B, 11, 11)])
    tell((10, 10, 3), [Calls(A, 1), Calls(B, 2), Calls(C, 3, 9), Calls(A, 4, 4), Calls(B, 5, 4), Calls(C, 6)])
    tell((6, 10, 3), [Calls(A, 9), Calls(B, 11, 7), Calls(A, 12, 3)])
    shares_only_redis(servers, limiter(2, 10, 1))


@main_point
@behaviour
def test_round_trips(tell):
    """Few calls go to Redis, whether they are allowed or denied."""
    tell((100, 60, 10), [Calls(A, 1, 40)])
    tell((5, 60, 10), [Calls(A, 1, 40)])
    tell((300, 60, 100), [Calls(A, 1, 150, every=0.125), Calls(B, 20, 300, every=0.125)])
    tell((50, 60, 25), [Calls(A, 1 + turn, 2, user) for turn in range(15) for user in ("ann", "bob")])


@behaviour
def test_own_limits(tell):
    """A user's own limit holds on every server, for good."""
    tell((2, 10, 2), [SetLimit(A, 1, 5), Calls(A, 11, 6), Calls(A, 11, 3, "bob")])
    tell((4, 10, 2), [Calls(B, 1), SetLimit(A, 2, 1), Calls(B, 11, 2)])
    tell((4, 10, 2), [SetLimit(A, 1, 1), Calls(A, 11), Calls(A, 3653 * DAY + 1, 2)])
    tell((2, 10, 2), [SetLimit(A, 1, 0), Calls(B, 11, 2), SetLimit(B, 12, 3), Calls(A, 21, 4)])
    tell((2, 10, 2), [SetLimit(A, 1, 5), SetLimit(B, 2, 2), Calls(A, 11, 3)])
    tell((2, 10, 2), [SetLimit(A, 1, 1), SetLimit(B, 2, 5), SetLimit(A, 3, 1), Calls(C, 11, 2)])
    # The first limit is never used before the second is set.
    tell((9, 10, 2), [SetLimit(A, 1, 1), SetLimit(A, 21, 2), Calls(B, 22, 3)])
    # Tokens in hand still count when the limit changes.
    tell((4, 10, 4), [Calls(A, 1), SetLimit(A, 2, 5), Calls(A, 3, 5)])
    # The limit drops below what has been leased, and then goes back.
    tell((6, 10, 3), [Calls(A, 1, 6), SetLimit(A, 2, 1), Calls(B, 3, 2), SetLimit(A, 4, 6), Calls(C, 5, 2)])


@main_point
@concurrency
def test_races(servers):
    """Two servers that race never lease the same tokens."""

    def exactly_three(_, answers):
        """The limit is 3, and each server is asked for all of it, so exactly 3 calls must pass."""
        return sorted(map(repr, answers[A] + answers[B])) == ["False"] * 3 + ["True"] * 3

    servers.race(limiter(1, 10, 1), ann(0, 0), at=1, unit="token")
    servers.race(limiter(3, 10, 1), ann(0, 0), before=ann(1), after=ann(1), unit="token")
    servers.race(limiter(3, 10, 2), [ann(0, 0, 0)] * 2, at=1, holds=exactly_three)
    shares_no_lock(servers, limiter(1, 10, 1))


@timing
def test_slow_trips(tell):
    """No late reply or change of clock makes a lease outlive its window."""
    tell((4, 10, 4), [SlowCall(A, 2, until=5), Calls(B, 11, 4), Calls(A, 12, 3)])
    tell((4, 10, 4), [Calls(B, 1, 4), SlowCall(A, 2, until=5), Calls(A, 11, 5)])
    # The window ends during the call.
    tell((6, 10, 2), [SlowCall(A, 9, until=12, meanwhile=(Calls(B, 11, 6),)), Calls(A, 13, 7), Calls(C, 13, 7)])
    tell((2, 10, 2), [Calls(B, 1, 2), SlowCall(A, 9, until=205), Calls(A, 206, 3), Calls(B, 207, 3)])
    tell((9, 10, 2), [SlowCall(A, 9, until=12), Calls(A, 13, 10)])
    tell((9, 1, 2), [LaggingCall(A, 0.25, replies=12, lag=1.5)])
    # A slow lease for one user must not lengthen another's.
    tell((4, 10, 4), [Calls(A, 8), SlowCall(A, 9, until=11, user="bob"), Calls(B, 12, 4), Calls(A, 13, 3)])
    tell((4, 10, 4), [Calls(A, 1), SetWallClock(2, -3600), Calls(B, 11, 4), Calls(A, 12, 3)])
    tell((4, 10, 4), [Calls(A, 1), SetWallClock(2, 3600), Calls(A, 3, 4)])


@timing
def test_edges(tell):
    """A busy user is served rightly across the edge of a window."""
    for early in 0, 0.0005:
        polling = Calls(A, 9.995 + early, 12, every=0.001)
        tell((20, 10, 4), [Calls(A, 1, 21), polling, Calls(A, 11, 21), Calls(B, 12, 21)])
        # Redis still has the last window's key at this moment.
        tell((8, 10, 4), [Calls(A, 1, 4), Calls(B, 10 + early), Calls(A, 11, 9), Calls(B, 12, 9)])
        tell((8, 10, 4), [Calls(A, 1, 9), Calls(B, 10 + early), Calls(B, 11, 9), Calls(A, 12, 9)])


@cluster
def test_cluster(servers):
    """The keys would work on Redis Cluster."""

    def visit(user):
        return [call(user, at=1), call(user, 5, at=1, method="set_limit"), *[call(user, at=1)] * 2]

    setup = limiter(5, 10, 2)
    servers.cluster_slots(setup, [step for user in ("ann", "", "}", "}{a}", "{", "a{b}") for step in visit(user)])
    slots = servers.cluster_slots(setup, [call(f"user{number}", at=1) for number in range(100)])
    if len(slots) < 50:
        raise Failure(
            f"The keys of 100 users, 'user0' to 'user99', fall in only {len(slots)} of the cluster's slots. "
            "They must fall in at least 50, or one machine does all the work.",
            symptom="one slot",
        )


def left_by(calls, servers, clock):
    """What stays in Redis of a user with a limit of their own, who makes this many calls and goes."""
    servers.start([limiter(9, 10, 1)]).play([call("ann", 7, at=1, method="set_limit"), *ann(*[11] * calls)])
    clock.advance(10 * 10 + 60)
    return [(key.name, key.value) for key in servers.store.contents()]


@memory
def test_nothing_is_left(servers, student, clock, footprint):
    """An idle user leaves nothing behind, in Redis or on a server."""
    leased, visitors = student.LeasedLimiter(servers.client(A), 2, 60, 2), count()

    def play_round(_):
        """LeasedLimiter(client, 2, 60, 2) sees 12 new users, one to three times each. Then two hours pass, in which
        one regular calls every two minutes."""
        for turn in range(12):
            user = f"visitor {next(visitors)} ".ljust(200, ".")
            for _ in range(turn % 3 + 1):
                leased.try_acquire(user)
        clock.call_after([120] * 60, leased.try_acquire, "regular")

    # The oldest record is then one that is never idle for long.
    leased.try_acquire("regular")
    footprint.stays_level(leased, play_round, rounds=6, also=servers.stored_bytes, newcomers=12)
    # Code that stores something random leaves no two runs alike.
    if left_by(1, servers, clock) == left_by(1, servers, clock) != left_by(3, servers, clock):
        raise Failure(
            "Ann has a limit of her own, with windows of 10 s. She makes a few calls, and is then idle for 160 s. "
            "What is left of her in Redis still shows how many calls she made. Only her limit may stay.",
            servers.draw_keys(),
            symptom="the count stays",
        )
    servers.keys_expire(limiter(3, 1, 2), ann(0.5, 0.5, 0.5, 0.5, 1.5), within=70)
    servers.keys_expire(limiter(1000, 60, 1000), ann(1), within=660)


@failure
def test_mishaps(servers):
    """A dying server or a SCRIPT FLUSH does no harm."""
    setup = limiter(2, 10, 1)
    servers.keys_expire(setup, ann(1), within=160)
    servers.crashes(setup, call("ann", at=1), after=ann(2, 2, 2, 11, 11, 11), within=160)
    servers.crashes(setup, call("ann", at=11), before=ann(1, 1), after=ann(12, 12, 12, 21), within=160)
    servers.replay.example(limiter(3, 10, 2), [*ann(1), servers.flush_scripts(2), *ann(3, 3, 3)], [Y, Y, Y, N])


def mixed(limit, window, batch, origin):
    """Three servers through three windows, which are left with tokens in hand, drained, and drained again."""
    rng, start = random.Random(f"{limit} {window} {batch}"), window - origin % window
    for number in 0, 1, 400 * DAY // window:
        opens = start + number * window
        moments = [opens + 0.003, *sorted(opens + window * rng.uniform(0.01, 0.99) for _ in range(3))]
        yield from (Calls(rng.randrange(3), at, rng.randint(1, min(batch + 1, limit))) for at in moments)
        if number:
            yield from (Calls(server, opens + window - 0.003, limit // 2 + 2) for server in (A, B, C))


def to_the_edge(window, into, origin):
    """A lease that is taken this far into a window must last to its end, and no longer."""
    opens = window - origin % window
    before, after = opens + window - 0.003, opens + window + 0.003
    return [Calls(A, opens + into), Calls(A, before), Calls(A, after, 2), Calls(B, after, 4), Calls(A, after, 3)]


def at_own_numbers(tell, ranges, numbers):
    for window in ranges.window.awkward, *own_values(numbers, ranges.window):
        for into in 0.3712, 0.6288:
            tell((4, window, 4), to_the_edge(window, into, tell.origin))
    for size in own_values(numbers, ranges.batch):
        # Server A goes quiet with a batch in hand.
        limit = ranges.limit.nearest(2 * size)
        tell((limit, 10, size), [Calls(A, 1), Calls(B, 2, limit)])
        tell((size, 10, size), [Calls(A, 1, size + 1), SetLimit(A, 2, size, "bob"), Calls(B, 11, size + 1, "bob")])
    if run := long_run(numbers, 0):
        most = ranges.limit.most
        tell((most, 10, most), [Calls(A, 1 + 10 * number, most + 1) for number in range(run // most + 1)])
        tell((1, 10, most), [Calls(A, 1, run + 2)])


@behaviour
def test_ranges(servers, tell, search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    own = [int(number) + 1 for number in search.numbers() if 2 < number < ranges.limit.most]
    windows = cycle([*reversed(ranges.window.edges)])
    sizes = [(limit, max(limit // 7, 1)) for limit in (*ranges.limit.edges, *own)]
    sizes += [(ranges.limit.most, ranges.batch.most), (3, ranges.batch.most), *((2 * it, it) for it in (2, 260))]
    for (limit, batch), window in zip(sizes, windows, strict=False):
        tell((limit, window, batch), mixed(limit, window, batch, tell.origin))
    tell((1, 10, 100), [SetLimit(A, 1, ranges.own_limit.most), Calls(B, 11, ranges.own_limit.most + 1)])
    at_own_numbers(tell, ranges, search.numbers())
    tell((4, 28 * DAY, 4), [Calls(A, 1), Calls(A, 28 * DAY + 0.003, 3), Calls(B, 28 * DAY + 1, 4)])
    # Neither a month's trickle nor a crowd may make a server drop what it holds, a refusal included.
    for limit in 30, 1:
        tell((limit, 28 * DAY, 30), [Calls(A, 1, 31, every=0.9 * DAY)])
    others = max([140, *own_values(search.numbers(), ranges.users)])
    crowd = [Calls(A, 2, user=f"user{number}") for number in range(min(others, ranges.users.most - 1))]
    tell((4, 10, 4), [Calls(A, 1), *crowd, Calls(A, 3, 4)])

    # A name that is taken for an earlier one finds its token spent, or its limit at 0.
    names = search.names(ranges.user)
    tell((1, 10, 2), [part for name in names for part in (Calls(A, 1, 2, name), SetLimit(A, 1, 0, name))])
    tell((2, 10, 2), [SetLimit(A, 1, 3, PROBE), Calls(A, 11, 1, PROBE)])
    for rival in rivals([key.name.decode(errors="replace") for key in servers.store.contents()])[:4]:
        tell(
            (2, 10, 2),
            [SetLimit(A, 1, 3, PROBE), Calls(A, 11, 1, PROBE), Calls(B, 11, 3, rival), Calls(A, 11, 3, PROBE)],
        )
    keeps_retrying(servers, lambda limit, window: limiter(limit, window, 1), ranges.lost_races.most)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
