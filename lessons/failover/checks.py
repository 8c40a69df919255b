import errno
import random
import re
import socket
from contextlib import nullcontext
from itertools import chain

import pytest
import redis
from redis import exceptions

from grader.checks import Failure, Table, behaviour, kind, main_point, output, timing
from grader.demo import on_server, redis_down
from lessons._shared.redis_errors import ALL_OUTAGES, EITHER_WAY, FALSE_OUTAGES, PYTHON_ERRORS
from lessons._shared.sizes import past_own_numbers
from lessons._shared.texts import widest
from lessons._shared.traffic import GRID, N, Y
from lessons.failover.driver import GroupOfOutages, Request, Shutdown
from lessons.failover.limiters import LocalWindow, SharedWindow
from lessons.failover.model import FALLBACK, Breaker
from lessons.failover.rig import Rig, to_both, to_fallback, to_primary

failure = kind("failure")
DOWN, SILENT = redis.ConnectionError, redis.TimeoutError
DAY = 86_400
# Code that starts a timer for each outage must get through this many rounds of `lifetime` in one run's time.
MOST_ROUNDS = 2100
OUTAGES = list(dict.fromkeys([DOWN, SILENT, *ALL_OUTAGES]))
BUGS = list(dict.fromkeys([*FALSE_OUTAGES, GroupOfOutages, Shutdown, StopIteration, *PYTHON_ERRORS]))
MESSAGES = [
    "Connection refused",
    "Connection reset by peer",
    "Timeout reading from socket",
    "timed out",
    "Redis is down",
]


@pytest.fixture
def play(restart_student, driver):
    return Rig(restart_student, driver)


def letter(answer):
    return "Y" if answer is True else "N" if answer is False else "?"


def traffic(cooldown, count=150):
    """Outages of all lengths, with calls on both sides of each cooldown's end but never on it."""
    rng, model = random.Random(cooldown), Breaker(cooldown)
    at, is_down = 0.0, False
    for _ in range(count):
        to_the_end = max(model.retry_at - at, GRID)
        at += rng.choice([0, 0, GRID, GRID * rng.randint(1, 16), to_the_end - GRID, to_the_end + GRID, 3 * cooldown])
        at += GRID * (at == model.retry_at)
        is_down ^= rng.random() < 0.25
        primary = rng.choice([DOWN, SILENT] if is_down else [Y, Y, Y, N, N, redis.ResponseError])
        takes = rng.choice([0, 0, 0, 0.5, 2])
        request = Request(at, primary, rng.choice([Y, N]), rng.choice(["ann", "ann", "bob"]), takes)
        yield request
        at += takes * (model.asks(request) != FALLBACK)


def lifetime(rounds):
    """Everything happens in each round of six calls, and never many times in a row. Each round has a new user."""
    for number in range(rounds):
        at, user = 30 * number, f"user{number}"
        yield from (to_both(at, DOWN, user=user), to_fallback(at + 9.875, Y), to_both(at + 10, SILENT))
        yield from (to_primary(at + 20, reply, user=user) for reply in (redis.ResponseError, N, Y))


def whole_outages(variants):
    """Each variant of a failed call starts a full cooldown. Another class of error is also tried as a retry."""
    for number, variant in enumerate(variants):
        at, failing, user = 20 * number, {"primary": DOWN, **variant}, variant.get("user", "ann")
        yield from (to_primary(at, Y, user=user), to_both(at, **failing), to_fallback(at + 9.875, Y, user=user))
        if "primary" in variant:
            yield from (to_both(at + 10, fallback=N, **failing), to_fallback(at + 19.875, Y))


@behaviour
def test_healthy(play):
    """While the primary answers, its answer is the only one."""
    play(10, [to_primary(0, Y), to_primary(0, N), to_primary(1, Y), to_primary(50, N)])
    play(10, [to_primary(0, Y, user=user) for user in ("bob", " Cy:1", "")])


@failure
@main_point
def test_falls_back(play):
    """When Redis is out of reach, the fallback answers."""
    for error in OUTAGES:
        play(10, [to_both(0, error, fallback=Y)])
        play(10, [to_primary(0, Y), to_both(1, error, fallback=N, user="Bob")])


@timing
@main_point
def test_cooldown(play):
    """During the cooldown, only the fallback is asked, for anyone."""
    for error in DOWN, SILENT, redis.BusyLoadingError:
        play(10, [to_both(0, error), to_fallback(0, error), to_fallback(5, Y), to_fallback(9, N)])
    play(10, [to_both(0, DOWN), to_fallback(1, Y, user="Bob")])
    play(10, [to_primary(0, Y), to_both(95, DOWN), *[to_fallback(104, Y)] * 300])


@timing
@main_point
def test_recovers(play):
    """The primary is asked again the instant the cooldown ends."""
    play(10, [to_both(0, DOWN), to_primary(11, Y), to_primary(11, N), to_primary(12, Y)])
    play(10, [to_both(0, DOWN), to_fallback(6, DOWN), to_primary(11, N), to_primary(11, Y)])
    play(10, [to_both(0, DOWN), to_fallback(9.99, Y), to_primary(10, Y)])
    play(0.25, [to_both(0.33, DOWN), to_fallback(0.57, Y), to_primary(0.59, Y)])
    # Just over 2 ms from the end, after failures whose times a coarser clock rounds down or up.
    for at in 0.0999, 0.0049, 0.0001:
        play(1, [to_both(at, DOWN), to_fallback(at + 0.9979, Y), to_primary(at + 1.0021, Y)])
    play(3600, [to_both(0, SILENT), to_fallback(3599, Y), to_primary(3601, Y)])
    play(10, [to_both(0, DOWN), to_primary(86_402, Y)])


@timing
def test_restarts(play):
    """Each failure starts a full cooldown, from when it is caught."""
    retries = [to_both(0, DOWN)]
    for at in 15, 26, 37, 48, 59, 70:
        retries += [to_both(at, DOWN), to_fallback(at + 9, Y)]
    play(10, [*retries, to_primary(81, Y), to_both(82, DOWN), to_fallback(91, Y)])
    play(10, [to_both(0, SILENT, primary_takes=3), to_fallback(12, Y), to_primary(14, Y)])
    play(1, [to_both(0, DOWN), to_both(2, SILENT, primary_takes=5), to_fallback(7.5, Y)])
    play(10, [to_both(0, DOWN, fallback_takes=2), to_fallback(9, Y), to_primary(11, Y)])
    play(10, [to_primary(0, Y, primary_takes=20), to_primary(21, Y)])


@failure
def test_other_errors(play):
    """Any other exception reaches the caller, and changes nothing."""
    from_redis = [redis.ResponseError, redis.DataError, redis.WatchError, exceptions.NoScriptError, redis.RedisError]
    for error in ValueError, *from_redis, ConnectionError, TimeoutError, KeyError:
        play(10, [to_primary(0, error), to_primary(1, Y)])
    play(10, [to_both(0, DOWN), to_primary(11, ValueError), to_primary(12, Y)])
    play(10, [to_primary(0, RuntimeError, cause=DOWN), to_primary(1, Y), to_both(2, DOWN, cause=ValueError)])
    for error in ValueError, DOWN:
        broken = [to_both(0, SILENT, fallback=error), to_fallback(5, Y, fallback=error)]
        play(10, [*broken, to_fallback(6, Y), to_primary(11, Y)])
    # Whichever the student takes these for, they must be all of an outage or none of one.
    for error in EITHER_WAY:
        play(10, [Request(0, error), Request(9, Y), to_primary(11, N)], symptom="half an outage")


@behaviour
def test_separate(play):
    """Two objects share neither a cooldown nor their settings."""
    play([10, 10], [to_both(0, DOWN), to_primary(1, Y, on=1), to_fallback(2, Y)])
    both_fail = [to_both(0, DOWN), to_both(0, DOWN, on=1)]
    play([2, 30], [*both_fail, to_primary(3, Y), to_fallback(29, Y, on=1)])


@timing
def test_traffic(play):
    """Asks the right limiter through many outages."""
    for cooldown in 10, 1, 0.5, 37.5:
        play(cooldown, traffic(cooldown))


@failure
def test_real_outage(servers, student, clock):
    """Two servers ride out the loss of Redis, and return to it."""
    limiters = []
    for number in range(2):
        with on_server(number):
            primary = SharedWindow(servers.client(number), 4, 600)
            limiters.append(student.ResilientLimiter(primary, LocalWindow(2, 600), 10))
    story = [
        (0, "up", "A", "ann", [Y, Y, Y], "Redis"),
        (1, "down", "A", "ann", [Y, Y, N], "A's share"),
        (6, "down", "B", "ann", [Y], "B's share"),
        (8, "up", "A", "bob", [Y, Y, N], "A's share"),
        (12, "up", "A", "ann", [Y, N], "Redis"),
        (13, "up", "B", "ann", [Y, N], "B's share"),
        (17, "up", "B", "bob", [Y, Y, Y, Y, N], "Redis"),
    ]
    rows = []
    for at, state, server, user, expected, source in story:
        clock.advance_to(at)
        number = "AB".index(server)
        with on_server(number), redis_down() if state == "down" else nullcontext():
            answers = [limiters[number].try_acquire(user) for _ in expected]
        right, yours = (" ".join(map(letter, each)) for each in (expected, answers))
        rows.append((f"{at} s", state, server, user, source, right, yours))
        if yours != right:
            caption = "A limit of 4 in Redis, a share of 2 on each server, and a cooldown of 10 s"
            columns = ("at", "Redis", "server", "user", "decided by", "expected", "yours")
            table = Table(caption, columns, tuple(rows), (len(rows) - 1,))
            raise Failure(table, "Each letter is one call: Y for True, N for False, ? for neither.", symptom=rows[-1])


@timing
def test_ranges(play, search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    for cooldown in *ranges.cooldown.edges, 1_044_444.4444, 0.0144444:
        *failures, end = (0.3301 + turn * (cooldown + 0.0025) for turn in range(3))
        retries = [(to_both(at, DOWN), to_fallback(at + cooldown - 0.0025, Y)) for at in failures]
        play(cooldown, [*chain.from_iterable(retries), to_primary(end, Y)])
    # A few milliseconds in either limiter count too.
    brief = [to_both(0, DOWN, primary_takes=0.005), to_fallback(0.5, Y, fallback_takes=0.005)]
    play(1, [*brief, to_fallback(1.0025, Y), to_primary(1.0075, Y)])
    play(
        10, [to_primary(0, Y, primary_takes=DAY), to_both(DAY, SILENT, primary_takes=DAY), to_fallback(2 * DAY + 9, Y)]
    )
    play(10, [to_both(0, DOWN, fallback_takes=DAY), to_primary(DAY, Y)])
    play(10, [to_both(0, DOWN), to_fallback(1, Y, fallback_takes=DAY), to_primary(DAY + 1, Y)])
    play(10, [to_primary(0, N, primary_takes=DAY), to_primary(0, KeyError, primary_takes=DAY), to_primary(0, Y)])
    # On a server that has been up for years, a clock with too few digits has grown coarse.
    late = 3650 * DAY + 0.3301
    play(1, [to_primary(0, Y), to_both(late, DOWN), to_fallback(late + 0.9975, Y), to_primary(late + 1.0025, Y)])
    # Where a narrow count of ticks wraps, an old failure looks new again.
    wraps = [2**bits / ticks for bits in (16, 31, 32) for ticks in (1, 100, 1000, 10**6)]
    for age in sorted({*wraps, *search.numbers()}):
        if 10 < age < 3650 * DAY:
            play(10, [to_both(0, DOWN), to_primary(age + 1, Y)])

    users = [*ranges.user.edges, widest(ranges.user.most)[0], *search.words()]
    play(10, [to_primary(0, N, user=user) for user in users])
    play(10, whole_outages({"user": user} for user in users))

    play(10, whole_outages({"primary": error} for error in OUTAGES))
    play(10, [*(to_primary(0, error) for error in BUGS), to_primary(0, Y)])
    # These two are made from the words of Redis's reply.
    redirects = [to_primary(0, error, message="1 host:6379") for error in (exceptions.AskError, exceptions.MovedError)]
    numbers = [name for name in errno.errorcode.values() if re.search("CONN|NET|HOST|TIMEDOUT|PIPE|AGAIN", name)]
    play(10, [*redirects, *(to_primary(0, OSError, message=name) for name in sorted(numbers)), to_primary(0, Y)])
    # Python has errors of the same names as Redis's, and meeting one says nothing about the other.
    for theirs, namesake in (DOWN, ConnectionError), (SILENT, TimeoutError):
        play(10, [to_both(0, theirs), to_primary(11, namesake)], symptom="namesake")
        play(10, [to_primary(0, namesake), to_both(1, theirs)], symptom="namesake")
    errors = [*OUTAGES, *EITHER_WAY, *BUGS]
    play(10, [to_both(0, DOWN), *(to_fallback(1, Y, fallback=error) for error in errors), to_primary(10, Y)])
    play(10, [to_primary(0, redis.ResponseError, cause=error) for error in OUTAGES])
    messages = [*MESSAGES, *search.words()]
    play(10, [to_primary(0, error, message=text) for text in messages for error in (redis.ResponseError, OSError)])
    play(10, whole_outages({"message": text} for text in messages))
    play(10, whole_outages({"primary": SILENT, "message": word} for word in search.words()))
    causes = redis.AuthenticationError, OSError, ConnectionRefusedError, TimeoutError, socket.gaierror
    play(10, whole_outages({"cause": error} for error in causes))

    outage, streak = [to_both(100, DOWN), to_fallback(159, Y), to_primary(161, Y)], ranges.outages.most
    retries = [(to_both(10 * number, DOWN), to_fallback(10 * number + 9.875, Y)) for number in range(streak)]
    play(10, [*chain.from_iterable(retries), to_primary(10 * streak, Y)])
    play(60, [*[to_primary(0, redis.ResponseError)] * streak, *outage])
    play(60, [to_both(0, DOWN), *[to_fallback(1, Y, fallback=DOWN)] * streak, *outage])
    calls = past_own_numbers(search, ranges.calls, 1100)
    for answer in Y, N:
        play(60, [*[to_primary(0, answer)] * calls, *outage])
    play(60, [to_both(0, DOWN), *(to_fallback(ms / 1000, Y) for ms in range(calls)), *outage])
    play(10, lifetime(min(past_own_numbers(search, ranges.calls, 20), MOST_ROUNDS)))


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
