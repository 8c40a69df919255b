"""Each rule is a story, which both classes must get right."""

import random

import pytest

from grader.checks import Subject, behaviour, call, concurrency, main_point, output, timing
from lessons._shared.sizes import long_run, own_values, values_to_try
from lessons.in_flight.driver import OTHER_ERRORS, RESULTS, Limits, Racer, Request
from lessons.in_flight.rig import Rig

MONTH = 30 * 86_400
ERRORS = ("ValueError", "TimeoutError", "Overloaded", "Interrupt")
limiter = Subject("InFlightLimiter", "run")


@pytest.fixture
def threads(restart_student, driver):
    return Rig(restart_student, driver)


@pytest.fixture
def tasks(restart_student, driver, run_async):
    return Rig(restart_student, driver, run_async)


def low(at=0, takes=1, **more):
    return Request(at, takes, low=True, **more)


def slots_are_lent(play):
    play(Limits(1), Request(), then_fill=False)
    play(Limits(1), Request(0, 2), Request(1), Request(3))
    play(Limits(3), Request(0, 5), Request(0, 2), Request(0, 5), Request(1), Request(3, 4), Request(4))
    play(Limits(1), Request(takes=0), Request(takes=0, follows=True), Request(follows=True))
    play(Limits(1, max_wait=1), Request(0, MONTH), Request(MONTH - 1))
    play(Limits(1), *(Request(returns=result, follows=True) for result in RESULTS))


def failures_give_back(play):
    for error in ERRORS:
        play(Limits(1), Request(raises=error), Request(follows=True))
        play(Limits(1, 0, 1), Request(raises=error), Request(0.5, raises=error))
        play(Limits(2, 0, 1), low(takes=0, raises=error))
    play(Limits(1), *(Request(raises=error.__name__, follows=True) for error in OTHER_ERRORS))


def waits_are_bounded(play):
    play.expect_no_polling()
    play(Limits(1, 0, 1), Request(0, 2), Request(1))
    play(Limits(1, 0, 1, 3), Request(0, 9), Request(1), then_fill=False)
    play(Limits(1, 0, 1, 3), Request(0, 9), Request(1), Request(2), Request(5), Request(8.5))
    play(Limits(1, 0, 2, 3), Request(0, 2), Request(0, 2), Request(0, 2), Request(1, 2))
    play(Limits(2, 0, 3, 2.5), *[Request(0, 2)] * 2, *[Request(1, 6)] * 4)
    # A waiter that is woken and finds the slot gone has no more time than it had.
    play(Limits(1, 0, 2, 3), Request(0, 2), Request(takes=9, follows=True), Request(1, 9))
    # A waiter that has been handed a slot, and has yet to wake, is inside only once.
    play(Limits(1, 0, 1), Request(0, 2), Request(follows=True), Request(1))
    # A slot comes free just as a wait runs out, with another waiter behind.
    play(Limits(1, 0, 2, 2), Request(0, 3), Request(1, 0.5), Request(2, 0.5))
    play(Limits(1, 0, 3, 2), Request(0, 1), Request(0.5, 1.75), Request(0.75, 0.25), Request(2, 0.25))
    play.expect_one_job_to_start(Limits(2, 0, 3), requests=6, seconds_due=[0, 0, 1, 1, 2])


def low_is_shed_first(play):
    play(Limits(2, 1), low(0, 5), low(1), then_fill=False)
    play(Limits(2, 1), low(0, 5), low(1), Request(2, 5), Request(3), low(6), low(8))
    play(Limits(3, 1, 2), Request(0, 5), low(1, 5), low(2), Request(3, 5), low(4))
    play(Limits(1, 0, 2), low(0, 2), low(1))
    play(Limits(2, 2, 1), low(), Request(1))
    play(Limits(1, 0, 1), Request(0, 2), low(follows=True), Request(1))


def traffic(play, cancels):
    """Each request has its own offset within the grid, so that arrivals and timeouts do not tie."""
    for limits in Limits(1, 0, 2, 1.5), Limits(3, 1, 2, 0.75), Limits(5, 2, 4, 2):
        rng, requests, at = random.Random(limits.limit), [], 0.0
        for number in range(30):
            at += rng.choice([0, 0, 0.25, 0.25, 0.5, 2]) + 1 / 128
            error = rng.choice(["", "", "", ERRORS[number % len(ERRORS)]])
            cancel_at = at + rng.randint(1, 8) / 4 + 1 / 256 if cancels and rng.random() < 0.3 else None
            requests.append(Request(at, rng.randint(0, 12) / 4, rng.random() < 0.3, error, cancel_at=cancel_at))
        play(limits, *requests)


def fill(play, limit, line):
    """One request too many comes for the slots that low priority may take, for the reserve, and for the line."""
    reserved = limit // 3
    requests = [low(0, 5)] * (limit - reserved + 1) + [Request(0, 5)] * reserved + [Request(1)] * (line + 1)
    play(Limits(limit, reserved, line, 2), *requests, Request(4), then_fill=False)


def over_the_ranges(play, ranges, numbers):
    for wait in values_to_try(numbers, ranges.max_wait):
        play(Limits(1, 0, 1, wait), Request(0, 3 * wait), Request(wait / 2), Request(2.5 * wait), then_fill=False)
    # Any limit can be filled, if nearly all of it is reserved.
    for size in values_to_try(numbers, ranges.limit):
        above = ranges.limit.nearest(size + 2)
        for limits in Limits(size, size, size), Limits(size, max(size - 2, 0)), Limits(above, size):
            play(limits, low(), low(), low(), Request(), then_fill=False)
    crowd = ranges.requests_inside.most
    for limit, line in (7, 10), (10, 0), (130, 0), (2, 130), (crowd - 1, 1), (1, crowd - 1):
        fill(play, limit, line)
    for size in own_values(numbers, ranges.requests_inside._replace(most=crowd - 1)):
        fill(play, size, min(size, crowd - size))
        if size > crowd - size:
            fill(play, crowd - size, size)


def after_a_long_life(play, ranges, numbers):
    """Each way for a request to end happens many times over, and then the limiter must be as good as new."""
    in_a_row, limits = ranges.failures_in_a_row.most, Limits(2, 0, 1)
    play(limits, *[Request(takes=0, raises="ValueError", follows=True)] * in_a_row)
    many = long_run(numbers, in_a_row)
    play(limits, *[Request(takes=0, follows=True)] * many)
    play(Limits(1), Request(0, 5), Request(1), *[Request(follows=True)] * many)
    if play.run_async:
        running_and_waiting = [Request(0, 5, cancel_at=2)] * (in_a_row // 2) + [Request(0.5, cancel_at=1)] * in_a_row
        play(Limits(in_a_row // 2, 0, in_a_row), *running_and_waiting)


@main_point
@behaviour
def test_limit(threads):
    """At most limit jobs run at once."""
    slots_are_lent(threads)


@timing
def test_waiting(threads):
    """The line is bounded in length and in time, and nobody polls."""
    waits_are_bounded(threads)


@main_point
@behaviour
def test_failures(threads):
    """A job that raises gives its slot back, once."""
    failures_give_back(threads)


@behaviour
def test_priority(threads):
    """Low priority never waits, and leaves the reserve alone."""
    low_is_shed_first(threads)


@concurrency
def test_races(race, threads):
    """Racing threads neither gain nor lose a slot."""

    def expect(limits, calls, *outcomes):
        def holds(racer, answers):
            return sorted(answer for (answer,) in answers) in outcomes and racer.room() == limits.limit

        due = ", or else ".join(" and ".join(map(repr, outcome)) for outcome in outcomes)
        holds.__doc__ = (
            f"Here `run(n)` stands for a request whose job takes n seconds. The answers must be {due}. "
            f"Afterwards there must be room for exactly {limits.limit} again."
        )
        race(limiter(*limits).made_by(Racer), calls, holds=holds)

    first, second, refused = "starts at 0 s", "starts at 1 s", "refused at 0 s"
    expect(Limits(1), [call(1), call(1)], [refused, first])
    expect(Limits(2), [call(0), call(0)], [first, first])
    # Each waking of a poller would be one more place to switch threads.
    threads.expect_no_polling()
    expect(Limits(1, 0, 1), [call(0), call(0)], [first, first])
    expect(Limits(1, 0, 1), [call(1), call(1)], [first, second])
    expect(Limits(1, 0, 1, 1), [call(1), call(1)], [first, second], ["refused at 1 s", first])
    expect(Limits(1, 0, 1), [call(1, low=True), call(1)], [f"low {refused}", first], [f"low {first}", second])
    # A low request that is refused must not have kept another out of the line.
    calls = [call(1, low=True), call(1), call(1)]
    expect(Limits(1, 0, 1), calls, [f"low {refused}", first, second], [f"low {first}", refused, second])


@behaviour
def test_async_limit(tasks):
    """asyncio: slots are lent, and come back after a failure."""
    slots_are_lent(tasks)
    failures_give_back(tasks)


@timing
def test_async_waiting(tasks):
    """asyncio: the line is bounded, and low priority is shed first."""
    waits_are_bounded(tasks)
    low_is_shed_first(tasks)


@main_point
@concurrency
def test_cancelled(tasks):
    """asyncio: a cancelled caller gives back just what it had."""
    tasks(Limits(1), Request(0, 5, cancel_at=1), Request(2))
    tasks(Limits(1, 0, 1), Request(0, 5), Request(1, cancel_at=2), Request(3))
    tasks(Limits(1, 0, 1), Request(0, 9, cancel_at=2, cleanup=2), Request(1), Request(3))
    tasks(Limits(1, 0, 1), Request(0, 9, cancel_at=2, cleanup=2, cancel_again_at=3), Request(1))
    tasks(Limits(1, 0, 1), Request(0, 2), Request(1, 5, cancel_at=3), Request(4))
    tasks(Limits(2, 1), low(0, 5, cancel_at=1), low(2, 5), low(3))


@concurrency
def test_cancelled_in_a_tie(tasks):
    """asyncio: no slot is lost when a cancellation ties with it."""
    for turns in range(7):
        # The waiter is cancelled at each point between the slot coming free and its job starting.
        waiter = Request(1, cancel_at=2, turns=turns)
        tasks(Limits(1, 0, 1), Request(0, 2), waiter)
        tasks(Limits(1, 0, 2), Request(0, 2), waiter, Request(1.5))
        tasks(Limits(1, 0, 1, 1), Request(0, 5), waiter)
        tasks(Limits(1, 0, 1), Request(0, 2, cancel_at=2, turns=turns), Request(1))


@timing
def test_ranges(threads, tasks, ranges, search):
    """The rules hold in mixed traffic, and over the fine print's ranges."""
    traffic(threads, cancels=False)
    traffic(tasks, cancels=True)
    for play in threads, tasks:
        over_the_ranges(play, ranges, search.numbers())
        after_a_long_life(play, ranges, search.numbers())


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
