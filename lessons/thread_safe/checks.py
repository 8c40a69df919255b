"""The starter is right for one thread, so the checks that it passes earn no points.

Each race is as small as its fault allows. A third thread, or the clock, multiplies the schedules by about ten, and
diagnosis runs the checks again on the known mistakes.
"""

import math
from functools import partial

from grader.checks import (
    Failure,
    History,
    Subject,
    behaviour,
    call,
    concurrency,
    deep,
    main_point,
    output,
    prefers_monotonic,
    timing,
)
from lessons._shared import models
from lessons._shared.traffic import N, Y, mixed, per_second
from lessons.thread_safe.driver import after_threads

limiter = Subject("RateLimiter", "try_acquire", models.Quota)
bucket = Subject("TokenBucket", "try_acquire", models.TokenBucket)

DAY = 86_400
AGES = 1_000_000_000  # longer than any timeout
TWO_THREADS = [call(), call()]
# With its second call, one thread can slip in ahead of another that has just been woken.
THREE_CALLS = [[call(), call()], call()]
CROWD, LARGEST_CROWD = 4, 130
# Threads that call one after another. Each call may nap, and all of them must fit in the time for making an object.
MOST_IN_TURN = 34
# A thread that spins makes at least this many tries in a turn. The most is what fits in one run's time.
TRIES_PER_TURN, MOST_TRIES = 250, 2**17
WRAPS = 8, 16, 32, 64, 128, 256
# A check counts a limiter's permits by using them up, which takes too long for a larger one.
MOST_PERMITS_COUNTED = 10_000
# Without a race, they are used up only once.
MOST_PERMITS_DRAINED = 2**20 + 1000


def costs(*amounts, at=0, on=0):
    return [call(amount, at=at, on=on) for amount in amounts]


def both_counted(driver, after_one):
    def rule(limiter, answers):
        """Both calls must be allowed and counted. If only one is counted, the limiter is left just as one call leaves
        it, and will hand out a permit too many."""
        return all(answer is True for (answer,) in answers) and driver.numbers_in(limiter) != after_one

    return rule


def expect_all_to_wait(restart_student, driver, crowd, seconds, turns=5):
    for setup in (limiter(crowd), bucket(crowd, 0)):
        kind = getattr(restart_student(), setup.subject.name)
        answers = driver.answers_behind_a_stall(kind, setup.args, crowd, seconds, turns)
        if denied := answers.count(False):
            raise Failure(
                f"{crowd} threads each called try_acquire() on a new {setup}, so there was room for all. "
                f"The first was paused inside its call, and {denied} got False.",
                "A call must wait its turn, however long that takes and however many others are waiting.",
                symptom=setup.subject.name,
            )


def expect_none_taken_along(student, driver, search):
    """Threads call once each and end. All the other permits must still be there."""
    large = driver.large_limits_that_differ(student.RateLimiter, MOST_PERMITS_COUNTED, MOST_PERMITS_DRAINED)
    # A number in the source may be how many threads, or how many permits, it takes.
    counts = [int(number) + 2 for number in search.numbers() if 2 < number < MOST_PERMITS_COUNTED]
    threads = max([CROWD, *(count for count in counts if count <= MOST_IN_TURN)])
    for left in 2 * max([threads, *counts]), *large:
        setup = limiter(left + threads)
        label = f"{setup}, after one call from each of {threads} threads that have ended"
        used = setup.made_by(partial(after_threads, threads), label)
        try:
            search.total(used, every=0, calls=left + 1, between=(left, left))
        except Failure as failure:
            raise Failure(*failure.evidence, symptom="takes permits along") from None


@behaviour(points=0)
def test_limiter_alone(replay):
    """In one thread, RateLimiter allows the first max calls."""
    replay.example(limiter(2), [0, 0, 0, 0, 100, 400 * DAY], [Y, Y, N, N, N, N])
    replay.example(limiter(0), [0, 0], [N, N])
    replay.traffic(History(limiter(most), [0] * (most + 3)) for most in (1, 3, 10, 300))
    replay.example([limiter(1), limiter(2, at=1)], [0, *[1, call(at=1, on=1)] * 3], [Y, N, Y, N, Y, N, N])


@prefers_monotonic
@timing(points=0)
def test_bucket_alone(replay):
    """In one thread, TokenBucket keeps the token bucket's rules."""
    replay.example(bucket(2, 1), [0, 0, 0, 0, 1.25], [Y, Y, N, N, Y], exact=True)
    replay.example(bucket(1, 1), [5, 5, 6.75, 7.25], [Y, N, Y, N])
    replay.example(bucket(2, 1), [0, 0, 1.5, 2], [Y, Y, Y, Y])
    replay.example(bucket(1, 1), [0, 0.5, 0.98, 1.03], [Y, N, N, Y])
    replay.example(bucket(5, 0), [*costs(6, 3, 3, 2), 400 * DAY], [N, Y, N, Y, N])
    replay.example(bucket(2, 1 / 4096), [call(2), 4095, 4097, *costs(3, 2, 1, at=30 * DAY)], [Y, N, Y, N, Y, N])
    replay.example(bucket(1000, 100 / 60), [call(999), *costs(902, 900, at=540)], [Y, N, Y], exact=True)
    replay.example(bucket(100_000, 1000), [call(99_999), *costs(40, 30, at=0.035)], [Y, N, Y])
    steps = [call(2), call(at=1), *costs(5, 1, at=1, on=1), call(4, at=2.25, on=1), *costs(2, 1, at=5)]
    replay.example([bucket(2, 0.25), bucket(5, 4, at=1)], steps, [Y, N, Y, N, Y, N, Y])

    def traffic(capacity, rate, made):
        def cost(rng):
            return rng.choice([(), (), (rng.randint(1, capacity + 1),)])

        return mixed(bucket(capacity, rate, at=made), capacity, capacity / rate, cost, calls=50)

    replay.traffic(traffic(*settings) for settings in [(1, 1, 0), (2, 0.5, 0.375), (3, 2, 0), (8, 4, 11.5)])


@main_point
@concurrency(points=2)
def test_last_permit(race):
    """Two threads cannot share the last permit."""
    race(limiter(1), TWO_THREADS, after=[0], unit="permit")
    race(limiter(2), THREE_CALLS, after=[0], unit="permit")


@main_point
@concurrency
def test_last_token(race):
    """Two threads cannot spend the same tokens."""
    race(bucket(1, 0), TWO_THREADS, after=[0], unit="token")
    race(bucket(4, 0), costs(2, 3), after=costs(2, 1, 1))
    # A cost that is taken and then handed back would deny the cheaper request in the meantime.
    race(bucket(4, 0), costs(4, 1), before=[0], after=costs(3, 2, 1))
    # A cost that can never pass must not undo what another call takes.
    race(bucket(2, 1), costs(1000, 1), before=[call(2)], at=1.25, after=[0])


@concurrency
def test_refill(race):
    """A refill is credited once, however many threads see it."""
    race(bucket(4, 1), THREE_CALLS, before=[call(4)], at=2.25, after=[0, 1], unit="token")


@concurrency(points=0)
def test_time_passes(race):
    """Time that passes during a call counts exactly once."""
    race(bucket(4, 1), [call()], before=[call(4)], passing=1.25, after=[0, 0])
    race(bucket(4, 1), [call()], before=[call(3)], passing=1.25, after=[0, 0])


@concurrency(points=2)
def test_long_pause(race):
    """A thread may be paused anywhere, for any length of time."""
    # A plain race first, which spares code that is already known to be racy the two large searches.
    race(bucket(1, 1), TWO_THREADS, unit="token")
    race(bucket(3, 1), TWO_THREADS, before=[0], passing=AGES, after=[0, 0, 0])
    race(limiter(2), TWO_THREADS, passing=AGES, after=[0])


@concurrency(points=0)
def test_crowd_waits(restart_student, driver):
    """A busy limiter makes threads wait, and never denies them."""
    expect_all_to_wait(restart_student, driver, CROWD, AGES)


@concurrency(points=0)
def test_separate(race):
    """Threads on different limiters do not disturb each other."""
    one_each = [call(on=0), call(on=1)]
    race([limiter(1), limiter(0)], one_each, after=one_each)
    race([bucket(1, 0), bucket(5, 0)], [call(2), call(4, on=1)], after=one_each * 2)


@deep
@concurrency(points=0)
def test_keeps_losing(restart_student, driver, race, ranges, search):
    """A call that others keep overtaking still gets its turn."""
    times = ranges.lost_races.most
    # Those that are left show whether the loser was counted.
    for setup, unit in (limiter(times + 5), "permit"), (bucket(times + 5, 0), "token"):
        race.losing(setup, call(), times=times, after=[0] * (times + 4), unit=unit)
    for setup in bucket(times * 1000, 0), bucket(times * 1000, 1 / DAY):
        race.losing(setup, call(times * 500), call(), times=times, after=costs(times * 500, times * 499))
    # A number in the source may cap the threads that wait. The stall is short, as each of them may be polling.
    if crowds := [int(number) + 2 for number in search.numbers() if CROWD < number + 2 <= LARGEST_CROWD]:
        expect_all_to_wait(restart_student, driver, max(crowds), seconds=0.01)
    # Or the tries that one of them makes.
    if tries := [int(number) for number in search.numbers() if TRIES_PER_TURN < number <= MOST_TRIES]:
        expect_all_to_wait(restart_student, driver, 2, seconds=0.01, turns=max(tries) // TRIES_PER_TURN + 5)
    # Or be where a version wraps, so that after just so many calls of others nothing seems to have changed.
    if wraps := [count for count in WRAPS if {count - 1, count} & {*search.numbers()}]:
        # Twice, as a call may come to one lock first to read and then to write.
        room = 2 * max(wraps) + 3
        for setup in limiter(room), bucket(room, 0):
            race.losing(setup, call(), times=2, burst=max(wraps), after=[0] * room, unit="permit")


@concurrency(points=0)
def test_plenty_left(restart_student, driver, race, ranges, search):
    """The count stays exact when there is plenty left."""
    # A race ends any thread that the module started, so each use of it needs a restart.
    for most in driver.limits_worth_racing(restart_student().RateLimiter, 30, MOST_PERMITS_COUNTED):
        race(limiter(most), TWO_THREADS, after=[0] * (most - 1), unit="permit")
    vast = {ranges.max.most, *(int(number) + 5 for number in search.numbers() if number >= MOST_PERMITS_COUNTED)}
    for most in sorted(it for it in vast if it <= ranges.max.most):
        if after_one := driver.count_after_one_call(restart_student().RateLimiter, most):
            race(limiter(most), TWO_THREADS, holds=both_counted(driver, after_one), bound=1)
    huge = ranges.capacity.most
    for cost in 1, 1000, huge // 2 - 1:
        race(bucket(huge, 0), costs(cost, cost), after=costs(huge - 2 * cost + 1, huge - 2 * cost))
    race(bucket(huge, 0), costs(huge // 2 + 1, huge // 2 + 1))
    # 2,250 tokens come back, and must be credited once.
    left = huge // 2 + 2250 - 2 * 1000
    race(bucket(huge, 1000), costs(1000, 1000), before=[call(huge // 2)], at=2.25, after=costs(left + 500, left - 500))
    # Code may change its ways after some number of calls.
    for calls in (int(number) for number in search.numbers() if 2 < number < MOST_PERMITS_COUNTED):
        before = [0] * (calls - 1)
        race(limiter(calls + 3), THREE_CALLS, before=before, after=[0, 0], bound=1, unit="permit")
        race(bucket(calls + 3, 0), THREE_CALLS, before=before, after=[0, 0], bound=1, unit="token")
    expect_none_taken_along(restart_student(), driver, search)


@behaviour(points=0)
def test_ranges(search, ranges):
    """In one thread, the rules hold over the whole of the fine print's ranges."""
    search(limiter(ranges.max), pace=lambda most: (most, math.inf), calls=2000)
    search(bucket(ranges.capacity, ranges.refill_rate), call(ranges.cost), pace=per_second, calls=8000)


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
