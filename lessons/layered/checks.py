import math
from contextlib import contextmanager
from functools import partial

import pytest

from grader.checks import (
    Failure,
    History,
    Subject,
    Table,
    behaviour,
    call,
    concurrency,
    deep,
    main_point,
    memory,
    output,
    prefers_monotonic,
    timing,
)
from lessons._shared.sizes import past_own_numbers
from lessons._shared.traffic import N, Y, mixed, per_second
from lessons.layered import model
from lessons.layered.driver import MOST_CALLS, VAST, after_calls, settings_for, tight_at

layered = Subject("LayeredLimiter", "try_acquire", model.LayeredLimiter)
HOUR, DAY = 3600, 86_400
ROOMY = (9, 1)
# A far larger crowd would run right code that scans every bucket on every call out of time.
MOST_DUE = 100
RESIDENTS, VISITORS = 2500, 25
# Right code that would run more lines than this is spared a larger crowd.
MOST_LINES = 8_000_000
# Only by emptying a bucket can a check count its tokens, so a race on a larger one would show nothing.
MOST_TOKENS_COUNTED = 10_000
# With the calls that bring on a sweep, the slowest right code makes this many in one run's time.
LONGEST_FLOOD = 8192
# It is in every name that must be forgotten.
MARK = "~~~"
LAYERS = {"post": "each user's limit on 'post'", "ip": "`per_ip`", "overall": "`overall`"}


def limiter(post=ROOMY, ip=ROOMY, overall=ROOMY, at=0, **endpoints):
    return layered({"post": post, **endpoints}, ip, overall, at=at)


def ann(ip="home", endpoint="post", **when):
    return call("ann", ip, endpoint, **when)


def bob(ip="work", endpoint="post", **when):
    return call("bob", ip, endpoint, **when)


def cat(ip="cafe", endpoint="post", **when):
    return call("cat", ip, endpoint, **when)


def each_layer(limit, at=0):
    """For each layer: a limiter that is tight only there, and two requests that share that layer's bucket."""
    yield limiter(post=limit, at=at), ann(), ann("work")
    yield limiter(ip=limit, at=at), ann(), bob("home")
    yield limiter(overall=limit, at=at), ann(), bob()


def in_turn(first, second, times):
    return [(first, second)[number % 2]._replace(at=at) for number, at in enumerate(times)]


def used_by_ann(setup, count, copies):
    label = f"{setup}, after {count} x try_acquire{ann().args} at 0 s"
    return setup.made_by(partial(after_calls, ann().args, count, copies), label)


@contextmanager
def one_fault(name):
    """Gives every failure inside the same symptom, so that all the forms of one fault get one diagnosis."""
    try:
        yield
    except Failure as failure:
        if type(failure) is Failure:
            raise Failure(*failure.evidence, symptom=name) from None
        raise


@contextmanager
def opening_with(rule):
    """Opens a failure with a sentence, such as the rule that the races inside are about."""
    try:
        yield
    except Failure as failure:
        if type(failure) is Failure:
            failure.evidence, failure.symptom = Failure(rule, *failure.evidence).evidence, rule + failure.symptom
        raise


def denials_are_free(replay):
    """Each layer refuses in turn. Checks that rely on this run it first, as it shows the fault most plainly."""
    with one_fault("a denial is charged"):
        replay.example(limiter(post=(1, 0), ip=(1, 0)), [ann(), bob("home"), bob()], [Y, N, Y])
        replay.example(limiter(post=(1, 0), ip=(1, 0)), [ann(), ann("work"), bob()], [Y, N, Y])
        replay.example(limiter(post=(1, 0), overall=(2, 0)), [ann(), ann(), bob()], [Y, N, Y])
        replay.example(limiter(ip=(1, 0), overall=(2, 0)), [ann(), bob("home"), bob()], [Y, N, Y])
        replay.example(limiter(post=(1, 0), overall=(1, 1)), [ann(), bob(), bob(at=1.5)], [Y, N, Y])
        replay.example(limiter(ip=(1, 0), overall=(1, 1)), [ann(), bob(), bob(at=1.5)], [Y, N, Y])
        read = ann(endpoint="read")
        replay.example(limiter(ip=(2, 0), overall=(1, 1)), in_turn(read, read, [0, 0, 1.5]), [Y, N, Y])
        replay.example(limiter(ip=(1, 0), overall=(2, 0)), [read, read, bob(endpoint="read")], [Y, N, Y])


def kept_apart(replay, *requests):
    """Each bucket holds one token, so every request passes only if none meets another's."""
    steps = [call(*request) for request in requests]
    setup = layered({endpoint: (1, 0) for _, _, endpoint in requests}, (1, 0), (len(steps), 0))
    replay.example(setup, steps, [Y] * len(steps))


def split_at(mark):
    """Requests whose names run together when they are joined with the mark, even if it is escaped."""
    pairs = [(f"a{mark}b", "c"), ("a", f"b{mark}c"), (f"d{mark}", "e"), ("d", f"{mark}e")]
    pairs += [("a\\", f"b{mark}c"), (f"a{mark}b\\", "c")]
    pairs = list(dict.fromkeys([*pairs, *(pair[::-1] for pair in pairs), ("f", "g")]))
    addresses = [f"f{mark}g", f"g{mark}f", *map(str, range(len(pairs)))]
    return [(user, ip, endpoint) for (user, endpoint), ip in zip(pairs, addresses, strict=False)]


@prefers_monotonic
@behaviour
def test_layers(replay):
    """Any one empty bucket denies a request."""
    for setup, first, second in each_layer((2, 1)):
        replay.example(setup, [first, second, first, second], [Y, Y, N, N], exact=True)
    likes = [ann(endpoint="like")] * 4
    replay.example(limiter(post=(1, 1), like=(3, 1)), likes, [Y, Y, Y, N], exact=True)
    replay.example(limiter(ip=(1, 1), like=ROOMY), [ann(), ann(endpoint="like")], [Y, N], exact=True)
    replay.example(limiter(overall=(1, 1), like=ROOMY), [ann(), bob(endpoint="like")], [Y, N], exact=True)


@behaviour
def test_unlisted(replay):
    """An unlisted endpoint has only the other two limits."""
    reads = [ann(endpoint="read")] * 4
    replay.example(limiter(post=(1, 1), ip=(3, 1)), reads, [Y, Y, Y, N])
    replay.example(limiter(post=(1, 1), overall=(3, 1)), [ann(), *reads[:3]], [Y, Y, Y, N])
    replay.example(layered({}, (1, 1), ROOMY), [ann(), bob(), ann(endpoint="read")], [Y, Y, N])
    replay.example(limiter(ip=(1, 1)), [ann(ip, "read") for ip in ("home", "work", "cafe")], [Y, Y, Y])
    replay.example(limiter(ip=(1, 1)), [ann(endpoint="read"), ann()], [Y, N])


@behaviour
def test_own_buckets(replay):
    """No bucket is shared by mistake, whatever the names."""
    one = (1, 0)
    replay.example(limiter(post=one), [ann(), bob(), cat("home")], [Y, Y, Y])
    replay.example(limiter(post=one, like=one), [ann(), ann(endpoint="like")], [Y, Y])
    replay.example(limiter(ip=one), [ann(), ann("work")], [Y, Y])
    replay.example([limiter(one, one, one)] * 2, [ann(on=0), ann(on=1), ann(on=0)], [Y, Y, N])
    steps = [ann(), *[ann(at=1, on=1)] * 3, ann(at=1)]
    replay.example([limiter(one), limiter((2, 0), at=1)], steps, [Y, Y, Y, N, N])

    apart = partial(kept_apart, replay)
    with one_fault("keys collide"):
        apart(("a", "b", "c"), ("b", "c", "a"), ("c", "a", "b"), ("a", "x", "b"), ("A", "A", "b"), ("", "", ""))
        for mark in ("", ":", "|", "/", "-", "_", ".", ",", " ", "#", "::"):
            joined = f"a{mark}b"
            ends = [(joined, "x", "c"), ("a", "y", f"b{mark}c"), ("c", "z", joined), (f"b{mark}c", "w", "a")]
            apart(*ends, ("a", joined, "b"), ("b", f"b{mark}a", "a"))
        labels = ("ip", "user", "all", "overall", "global", "*", "")
        apart(*[(label, label, label) for label in labels], ("ip", "a", "b"), ("a", "b", "ip"))
        twice = [ann(label) for label in labels for _ in range(2)]
        replay.example(limiter((20, 0), one, (20, 0)), twice, [Y, N] * len(labels))


@timing
def test_refill(replay):
    """Each bucket refills at its own rate, up to its capacity."""
    for limit, made, times, answers in [
        ((2, 0.5), 0, [0, 0, 3, 4.25, 4.25], [Y, Y, Y, Y, N]),
        ((1, 4), 0, [0, 0.125, 0.375], [Y, N, Y]),
        ((2, 1), 2.5, [20, 40, 40, 40], [Y, Y, Y, N]),
        ((1, 0), 0, [0, 50], [Y, N]),
        ((1, 100 / 60), 0, [0, 0.58, 0.62], [Y, N, Y]),
    ]:
        for setup, first, second in each_layer(limit, made):
            replay.example(setup, in_turn(first, second, times), answers)
    for setup, first, second in each_layer((1, 1)):
        replay.example(setup, in_turn(first, second, [0, 1]), [Y, Y], exact=True)


@main_point
@behaviour
def test_all_or_nothing(replay):
    """A denied request takes no token from any bucket."""
    denials_are_free(replay)
    # Nor does it give one, as a refund to a bucket that never paid would.
    steps = [ann(), ann(), ann(), bob("home"), cat("home")]
    replay.example(limiter(post=(1, 0), ip=(2, 0)), steps, [Y, N, N, Y, N])
    replay.example(limiter(post=(2, 0), ip=(1, 0)), [ann(), ann(), ann("work"), ann("cafe")], [Y, N, Y, N])
    replay.example(limiter(ip=(1, 0), overall=(2, 0)), [ann(), ann(), bob(), cat()], [Y, N, Y, N])


@timing
def test_traffic(replay):
    """The layers hold together under mixed traffic."""
    denials_are_free(replay)

    def request(rng):
        return rng.choice(["ann", "bob"]), rng.choice(["home", "work"]), rng.choice(["post", "post", "like", "read"])

    setups = [
        limiter((1, 1), (2, 1), (3, 1), like=(2, 1)),
        limiter((1, 0.25), (2, 0.5), (3, 2), like=(2, 0.5), at=0.375),
        limiter((2, 0.125), (4, 2), (2, 4), like=(3, 1 / 64)),
        limiter((3, 2), (2, 0.25), (5, 0.5), like=(1, 0.125), at=11.5),
    ]
    replay.traffic(mixed(setup, 5, 2, request, calls=60) for setup in setups)


@pytest.fixture
def forgets(clock, footprint):
    def expect(limits, story, symptom, endpoint="vote"):
        """Lets an hour pass, makes 1,000 calls, and fails if a marked name is still held."""
        __tracebackhide__ = True
        clock.advance(HOUR + 100)
        clock.call_after([0] * MOST_CALLS, limits.try_acquire, "pest", "home", endpoint)
        if held := [text for text in footprint.kept_text(limits) if MARK in text]:
            state = tuple((name, text[:200]) for name, text in footprint.state_of(limits).items())
            raise Failure(
                f"{story} Over an hour passed, and others made 1,000 calls. You still hold `{min(held)[:30]}`.",
                Table("After the last call", ("your variable", "holds"), state),
                symptom=symptom,
            )

    return expect


@memory
def test_forgets(student, driver, footprint, forgets, ranges):
    """Buckets that have been full for an hour are forgotten."""
    setup = limiter((2, 1), (2, 1), (10_000, 10_000), vote=(1, 0))
    limits = setup.make(student.LayeredLimiter)
    late = []

    def visit(number):
        """Each round has one-time visitors with long names, a pause of over an hour, and 1,000 denied calls."""
        if number == 0:
            # This bucket never fills, and must not hold up the rest. Its size dwarfs the tables' own ups and downs.
            limits.try_acquire("resident" * 2500, "flat", "vote")
            limits.try_acquire("pest", "home", "vote")
        for _ in range(2):
            limits.try_acquire("ann", "cafe", "read")
        # The first crowd is the largest, so no table has a reason to grow after it.
        for visitor in range(6 if number else 18):
            odd, length = ("", 2000) if visitor else ("\u00c9\u674e:/", ranges.user.most)
            a, b, c, d, e, f = (f"visitor {number}.{visitor}{part}{odd} ".ljust(length, "~") for part in "abcdef")
            limits.try_acquire(a, b, "post")
            limits.try_acquire("bob", c, d)
            # These two are denied, so any bucket made for them is full from the start.
            limits.try_acquire(e, "cafe", "vote")
            limits.try_acquire("pest", f, "vote")
        try:
            forgets(limits, "Visitors came once.", "too late")
        except Failure as failure:
            # Code that never forgets is better shown by its growth.
            late.append(failure)

    footprint.stays_level(limits, visit, rounds=3)
    if late:
        raise late[0]

    # The worst case: MOST_DUE buckets, with the overall one and the pest's address, come due just after a sweep.
    sweep = driver.sweeping_call(student.LayeredLimiter, setup.args, "post", HOUR + 100, most=MOST_CALLS + 100)
    limits, crowd = setup.make(student.LayeredLimiter), MOST_DUE // 2 - 1
    for visitor in range(crowd):
        limits.try_acquire(*(f"visitor {visitor}{part} ".ljust(2000, "~") for part in "ab"), "post")
    for _ in range(sweep - crowd):
        limits.try_acquire("pest", "home", "vote")
    forgets(limits, f"{crowd} visitors came once.", "too late")

    # Such a bucket is full a second after one call, though it takes hours to fill from empty.
    deep_and_slow = (10_000, 1)
    # Every call counts, whichever way it ends.
    for calls, setup, endpoint in [
        ("allowed", limiter(deep_and_slow, deep_and_slow, VAST), "post"),
        ("for an unlisted endpoint", limiter(VAST, VAST, VAST), "read"),
        ("denied by `per_ip`", limiter(ip=(1, 1), overall=VAST), "post"),
        ("denied by `overall`", limiter(overall=(1, 0)), "post"),
    ]:
        limits = setup.make(student.LayeredLimiter)
        limits.try_acquire(f"visitor {MARK}", f"address {MARK}", "post")
        forgets(limits, f"A visitor came once to {setup}, and nearly all later calls were {calls}.", calls, endpoint)


def forgets_among(residents, student, driver, forgets):
    """Returns the limiter, which still holds the residents."""
    __tracebackhide__ = True
    limits = limiter(ip=VAST, overall=VAST, vote=(1, 0)).make(student.LayeredLimiter)
    batch = math.ceil(residents / VISITORS)
    for first in range(0, residents, batch):
        limits.try_acquire(f"visitor {first} {MARK}", "cafe", "post")
        driver.let_residents_vote(limits, (first, min(first + batch, residents)))
    crowd = f"{residents:,} users emptied buckets that never refill"
    forgets(limits, f"{crowd}, and {VISITORS} visitors came once among them.", "")
    # The longest wait for a sweep starts just after one.
    driver.calls_until_a_sweep(limits, "post", HOUR + 100, 2 * MOST_CALLS)
    limits.try_acquire(f"visitor {MARK}", "cafe", "post")
    symptom = "sweeps too seldom" if residents == RESIDENTS else "sweeps too few"
    forgets(limits, f"{crowd}. Just after a sweep, a visitor came once.", symptom)
    return limits


def forgets_a_flood(calls, restart_student, clock, forgets):
    __tracebackhide__ = True
    for fate, setup in [
        ("allowed", limiter(VAST, VAST, VAST)),
        ("denied by the endpoint's limit", limiter((1, 1), VAST, VAST)),
        ("denied by `per_ip`", limiter(VAST, (1, 1), VAST)),
        ("denied by `overall`", limiter(VAST, VAST, (1, 1))),
    ]:
        limits = setup.make(restart_student().LayeredLimiter)
        clock.call_after([0] * calls, limits.try_acquire, f"visitor {MARK}", f"address {MARK}", "post")
        forgets(limits, f"A visitor made {calls:,} calls to {setup}, nearly all {fate}.", "keeps a flooder", "post")


def counts_strangers(setup, student, driver, address, rounds):
    """In each round, so many users post once, and so many must pass. Later rounds have the same users."""
    __tracebackhide__ = True
    limits = setup.make(student.LayeredLimiter)
    rows = [(users, due, driver.let_strangers_in(limits, users, address)) for users, due in rounds]
    if any(due != passed for _, due, passed in rows):
        where = "all from one address" if address else "each from an address of their own, and then the first few again"
        cells = tuple(tuple(map(str, row)) for row in rows)
        table = Table(str(setup), ("requests", "should pass", "yours"), cells, (len(rows) - 1,))
        raise Failure(f"{rows[0][0]:,} users post once, {where}.", table, symptom=where)


@memory(points=0)
def test_forgets_in_a_crowd(restart_student, driver, forgets, search, ranges):
    """In a crowd, full buckets are still forgotten, and the others still count."""
    student, most, one = restart_student(), ranges.users.most, (1, 0)
    if not driver.bears_a_crowd(student.LayeredLimiter):
        return
    limits = forgets_among(RESIDENTS, student, driver, forgets)
    # A number in the source may be how far a sweep looks, or the ratio of two capacities beyond which one is skipped.
    own = min(past_own_numbers(search, ranges.users, 0), most - 2 * VISITORS)

    def bears(crowd):
        return crowd <= RESIDENTS or driver.lines_to_serve(limits, RESIDENTS, crowd) < MOST_LINES

    # Or the size of a table, in which each user may have two buckets.
    halves = [min(int(it) // 2 + 10, most) for it in search.numbers() if most <= it <= 2 * most]
    halves = [users for users in halves[-1:] if bears(users * 3 // 2)]
    if own and bears(own):
        if own > RESIDENTS:
            forgets_among(own, restart_student(), driver, forgets)
        for setup in limiter(one, (own, 0), VAST), limiter(one, VAST, (own, 0)):
            counts_strangers(setup, restart_student(), driver, "home", [(own + 1, own)])
    for users in halves:
        counts_strangers(limiter(one, one, VAST), restart_student(), driver, None, [(users, users), (5, 0)])


@timing
def test_remembers(student, clock):
    """A bucket that is not yet full is never forgotten."""
    rows = []
    for rate, refill, spent, days in [(2**-17, "1 in 36 hours", 3, 4.5), (0, "none", 1, 3650)]:
        limits = student.LayeredLimiter({"post": (1, 1), "invite": (3, rate)}, (3, rate), (10_000, 10_000))
        # For each bucket, six requests that no other bucket limits.
        buckets = {
            "a user's": [("ann", f"cafe {number}", "invite") for number in range(6)],
            "an address's": [("bob", "home", "read")] * 6,
        }
        # One of Ann's buckets will be full, which says nothing about the other.
        limits.try_acquire("ann", "flat", "post")
        for requests in buckets.values():
            for request in requests[:spent]:
                limits.try_acquire(*request)
        clock.advance(days * DAY)
        clock.call_after([0] * MOST_CALLS, limits.try_acquire, "cat", "work", "post")
        # A crowd, for tables of a fixed size that drop their oldest entry.
        for visitor in range(130 if rate else 0):
            limits.try_acquire(f"user {visitor}", f"ip {visitor}", "post")
        tokens = 3 - spent + rate * days * DAY
        for name, requests in buckets.items():
            passed = sum(bool(limits.try_acquire(*request)) for request in requests[3:])
            rows.append((name, refill, f"{days} days", f"{tokens:.3g}", str(int(tokens)), str(passed)))
    if wrong := {number: row[-1] for number, row in enumerate(rows) if row[-1] != row[-2]}:
        caption = (
            "A bucket of 3 is used, then left idle. Others make 1,000 calls or more. How many of its own pass now?"
        )
        columns = ("bucket", "refill", "idle for", "tokens", "expected", "yours")
        raise Failure(Table(caption, columns, tuple(rows), tuple(wrong)), symptom=wrong)


# One check, so that it stops at the first race lost: unsafe code has thousands of schedules in those that it survives.
@main_point
@concurrency(points=3)
def test_threads(restart_student, driver, replay, race):
    """A request is one step, whatever other threads are doing."""
    with opening_with("Two requests want a bucket's last token. Exactly one must get it."):
        race(limiter(post=(1, 0)), [ann(), ann("work")], unit="token")
        # These also come to the buckets that they share by different paths, or with their names swapped.
        race(limiter(ip=(1, 0)), [ann(), bob("home", "read")], unit="token")
        race(limiter(overall=(1, 1)), [ann("bob"), bob("ann")], before=[ann("bob")], at=1.25, unit="token")

    denials_are_free(replay)
    with opening_with("One request is denied. That must cost the other nothing, even for a moment."):
        tight = limiter((1, 0), (1, 0), (2, 0))
        race(tight, [ann("cafe"), ann()], before=[cat()])
        race(tight, [ann("work"), bob()], before=[ann()])

    with opening_with("Full buckets are due to be forgotten just as a request spends from them."):
        # The pause leaves an emptied bucket full for over an hour, but is too short to fill it twice.
        slow, pause = (1, 2**-13), 15_000
        setup, probes = limiter(slow, slow), [ann("cafe"), cat("home")]
        sweep = driver.sweeping_call(restart_student().LayeredLimiter, setup.args, "post", pause)
        # The sweep falls to the first of the racing calls, and then to the second.
        for earlier in sorted({max(sweep - 1, 1), max(sweep - 2, 1)}, reverse=True):
            used = used_by_ann(setup, earlier, copies=True)
            try:
                replay.example(used, [step._replace(at=pause) for step in (bob(), ann(), *probes)], [Y, Y, N, N])
            except Failure:
                # The copy may be at fault, so judge the real thing.
                used = used_by_ann(setup, earlier, copies=False)
            race(used, [ann(), bob()], at=pause, after=probes)
        if not sweep:
            # No call sweeps, so a thread may. It wakes when the clock jumps.
            for setup in (limiter(post=slow), limiter(ip=slow)):
                race(setup, [ann()], before=[ann()], passing=pause, after=[ann()])

    with opening_with("Time may pass between any two steps of a call."):
        race(limiter((1, 1), (1, 1), (1, 1)), [ann()], passing=1.25)
        read = ann(endpoint="read")
        # Long enough for a wait with a timeout to give up, and worth 1.25 tokens.
        setup = limiter(ip=(3, 1 / 32), overall=(3, 1 / 32))
        race(setup, [read, read], before=[read], passing=40, after=[read, read])


@deep
@concurrency(points=0)
def test_keeps_losing(race, ranges):
    """A request that others keep overtaking still gets its turn."""
    times = ranges.lost_races.most
    room = (times + 5, 0)
    race.losing(limiter(room, room, room), ann(), times=times, after=[ann()] * (times + 4), unit="token")


@deep
@concurrency(points=0)
def test_plenty_left(student, driver, race):
    """No request goes uncounted when there is plenty left."""
    for capacity in driver.capacities_worth_racing(student.LayeredLimiter, 20, MOST_TOKENS_COUNTED):
        for layer, other in ("post", ann("work")), ("ip", bob("home")), ("overall", bob()):
            setup = layered(*settings_for(layer, (capacity, 0), others=(capacity + 5, 0)))
            race(setup, [ann(), other], before=[ann()], after=[ann()] * (capacity - 2), bound=1, unit="token")


@behaviour(points=0)
def test_ranges(restart_student, clock, forgets, replay, search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    # Any text in the source may be what joins the parts of a key.
    marks = [word for word in search.words() if not word.isalnum()]
    marks += [chr(int(number)) for number in search.numbers() if number < 128]
    with one_fault("keys collide"):
        for mark in dict.fromkeys(["\0", "\x1f", "\n", *marks]):
            kept_apart(replay, *split_at(mark))
    longest = [last.rjust(ranges.user.most, "x") for last in "ab"]
    kept_apart(replay, *[(name, name, "post") for name in longest])
    endpoints = search.names(ranges.endpoint)
    setup = layered(dict.fromkeys(endpoints, (1, 0)), VAST, VAST)
    setup = setup._replace(label=f"A LayeredLimiter with a limit of (1, 0) on each of {len(endpoints)} endpoints")
    replay.traffic([History(setup, [ann(endpoint=endpoint) for endpoint in endpoints] * 2)])
    listed = ["", "bo", "ann", "*", "a"]
    setup = layered(dict.fromkeys(listed, (1, 0)), VAST, VAST)
    replay.traffic([History(setup, [ann(endpoint=endpoint) for endpoint in endpoints if len(endpoint) < 100] * 2)])
    # Any number in the source but the task's own may be a count of calls at which a visitor is noted.
    if counts := [int(it) for it in search.numbers() if 2 <= it <= LONGEST_FLOOD and it != MOST_CALLS]:
        forgets_a_flood(max(counts) + 2, restart_student, clock, forgets)

    requests = {"post": call(ranges.user, "home", "post"), "ip": call("ann", ranges.ip, "read"), "overall": ann()}
    # The whole crowd takes long, so it comes only for code with a number that could be the size of a table.
    users = ranges.users.most
    may_have_a_cap = any(users / 2 <= number <= 2 * users for number in search.numbers())
    for layer, request in requests.items():
        setup = layered(ranges.capacity, ranges.refill_rate).made_by(partial(tight_at, layer))
        calls = 4 * users if may_have_a_cap and layer != "overall" else 2500
        with opening_with(f"Here the two numbers are {LAYERS[layer]}. The other layers have room to spare."):
            # Nearly every answer holds the task's own number, and the usual runs already go past it.
            search(setup, request, pace=per_second, calls=calls, ignoring=[MOST_CALLS])


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
