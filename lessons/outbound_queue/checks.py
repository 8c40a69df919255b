import asyncio
import math
from functools import partial
from itertools import product
from numbers import Number

import pytest

from grader.checks import Failure, Table, behaviour, concurrency, deep, format_answer, main_point, output, timing
from lessons._shared.errors import BUILT_IN_ERRORS
from lessons._shared.sizes import past_own_numbers
from lessons.outbound_queue import outcomes
from lessons.outbound_queue.driver import Job, Queue
from lessons.outbound_queue.harness import Harness
from lessons.outbound_queue.outcomes import ApiError, Page
from lessons.outbound_queue.rules import EARLY, seconds

LIMITS = [(1, 2000), (1, 200), (300, 60_000), (100, 60_000), (7, 333), (5000, 3)]
MONTH = 30 * 86_400
LONGEST_LIFE, MS_PER_MINUTE = 2**16, 60_000
# Just more than the 1 ms by which a job may start early.
NARROW = 0.0014
UNITS = {60, 1000, MS_PER_MINUTE}
ERRORS = [
    *BUILT_IN_ERRORS,
    *(asyncio.QueueEmpty, asyncio.QueueFull, asyncio.InvalidStateError, outcomes.TooManyRequests, outcomes.GroupOfOne),
]
RESULTS = [
    *(False, "", b"", (), dict, math.nan, (None, "x"), ("x",), [1], outcomes.long_text, outcomes.Matrix),
    *(outcomes.finished_future, outcomes.pending_future, outcomes.thread_future, outcomes.task, outcomes.coroutine),
    *(outcomes.generator, outcomes.async_generator, outcomes.async_function, outcomes.exception_class),
    *(StopIteration, TimeoutError, asyncio.CancelledError, outcomes.TooManyRequests),
]


@pytest.fixture
def play(restart_student, driver, run_async):
    return Harness(restart_student, driver, run_async)


def is_near(got, expected):
    return isinstance(got, Number) and math.isclose(got, expected, rel_tol=1e-9)


def near_misses(play, queue):
    """Starts come a `NARROW` time apart, and then a line of jobs that much too soon. Any wider tolerance shows."""
    __tracebackhide__ = True
    first = [Job(0.0137 + number * NARROW) for number in range(queue.max_jobs)]
    free = first[0].at + queue.window
    play.never("early", queue, first + [Job(max(free - NARROW, first[-1].at))] * queue.max_jobs, is_large=True)
    if queue.max_jobs == 1:
        # The machine wakes a job that much too late.
        play.never("early", queue, first * 3, pause=(free - NARROW, free + NARROW), is_large=True)


@behaviour
def test_rates(student, ranges):
    """calculate_tpm gives jobs a minute and a second, unrounded."""
    for max_jobs, duration_ms in [*LIMITS, *product(ranges.max_jobs.edges, ranges.duration_ms.edges)]:
        expected = (max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms)
        got = student.calculate_tpm(max_jobs, duration_ms)
        if not (isinstance(got, tuple) and len(got) == 2 and all(map(is_near, got, expected))):
            row = (f"calculate_tpm({max_jobs}, {duration_ms})", format_answer(expected, 18), format_answer(got, 18))
            raise Failure(
                Table("", ("call", "expected", "yours"), (row,), (0,)),
                "Return the tuple `(per_minute, per_second)`, without rounding. A minute is 60,000 ms.",
                symptom=row,
            )


@behaviour
def test_result(play):
    """submit runs the job once, and returns its result."""
    play.example(Queue(1, 1000), [0])
    play.example(Queue(1, 1000), [Job(takes=0.5)])
    for result in (None, 0, list, ValueError, Page):
        play.example(Queue(1, 1000), [Job(returns=result)])
    play.example(Queue(2, 1000), [Job(takes=0.5), Job(takes=0.75), 2], one_function=True)


@timing
@main_point
def test_limit(play):
    """max_jobs start at once, and the rest wait their turn."""
    play.example(Queue(1, 1000), [0, 0])
    play.example(Queue(3, 2000), [0, 0, 0, 0])
    # Two wait for one place.
    play.example(Queue(1, 1000), [0, 0.25, 0.5])
    play.example(Queue(1, 1500), [0, 0, 0])


@timing
@main_point
def test_window(play):
    """Each start counts for exactly duration_ms."""
    play.example(Queue(1, 125), [0, 0])
    play.example(Queue(2, 1000), [0, 0.75, 1, 1.25])
    play.example(Queue(1, 1000), [0.75, 1.25])
    # From when it started, not from when it was submitted.
    play.example(Queue(1, 1000), [0, 0.5, 1.75])
    play.example(Queue(1, 1000), [0, 1, 2])
    play.example(Queue(1, 1000), [1 / 64, 1, 2 + 1 / 32])
    play.example(Queue(1, 90_000), [0, 1])
    play.example(Queue(1, 90_000_000), [0, 1])
    # A pause saves up nothing, and the queue still works after it.
    play.example(Queue(2, 1000), [0, 0, 0, 125, 125.25, 125.5])
    play.example(Queue(1, 2000, made=0.375), [70.5, 70.5])


@concurrency
def test_order(play):
    """Jobs start in the order submitted, even within an instant."""
    play.example(Queue(5, 1000), [0] * 5)
    play.example(Queue(1, 1000), [0, 0.25, 0.5, 0.75, 1.5])
    play.example(Queue(4, 1000), [0] * 13)
    # A newcomer arrives at each point between a place coming free and the waiting job taking it.
    for turns in range(6):
        play.example(Queue(1, 1000), [0, 0, Job(1, turns=turns)])
        play.example(Queue(3, 1000), [0] * 5 + [Job(1, turns=turns)])


@concurrency
def test_overlap(play):
    """A job that is running or waiting holds nothing else up."""
    play.example(Queue(2, 1000), [Job(takes=5), 0])
    play.example(Queue(1, 1000), [Job(takes=0.25), 0])
    play.example(Queue(1, 1000), [Job(takes=10), Job(takes=5), Job(1.5, takes=0.5), 2.5])
    # A job that another job submits waits its turn like any other.
    play.example(Queue(1, 1000), [0, Job(is_nested=True)])
    play.example(Queue(1, 1000), [0, 0.25, Job(0.5, is_nested=True), 0.75])
    # The first job ends in the middle of a short wait, and then just after one.
    for wait in (1 / 64, 1 / 512):
        play.never("freezes", Queue(1, 1000), [Job(takes=1 - wait / 2), Job(1 - wait)])
    play.never("freezes", Queue(1, 1000), [Job(takes=1 + 1 / 4096), Job()])


@behaviour
def test_failures(play):
    """A failed job raises, counts as a start, and stops no other."""
    for error in (ConnectionError, TimeoutError, RuntimeError, ApiError):
        play.example(Queue(1, 1000), [Job(raises=error)])
    play.example(Queue(1, 1000), [Job(raises=ApiError), 0.5])
    play.example(Queue(2, 1000), [Job(raises=ApiError), 0.25])
    play.example(Queue(1, 1000), [0, Job(raises=ApiError), 0, 5])
    play.example(Queue(2, 1000), [Job(takes=0.25, raises=ApiError), Job(takes=2), 0.5])


@behaviour
def test_no_loop_yet(play):
    """A queue can be made before the event loop runs."""
    play.example(Queue(1, 1000), [Job(takes=0.25), 0], made_outside_loop=True)


@behaviour
def test_separate(play):
    """Two queues share nothing."""
    play.example([Queue(1, 1000), Queue(1, 1000)], [0, Job(on=1)])
    play.example([Queue(1, 4000), Queue(2, 500, made=1)], [0, 0.5, *[Job(1, on=1)] * 3, Job(4.25, on=1), 5])


@timing
def test_traffic(play):
    """The rules hold at any size, through bursts and pauses."""
    settings = [(1, 1000, 0), (2, 1000, 0), (2, 375, 0.625), (3, 2000, 0), (5, 1125, 7.5), (8, 250, 0)]
    for setting in settings:
        play.traffic(Queue(*setting))
    play.example(Queue(1, 125), [0] * 130)
    play.example(Queue(260, 2000), [Job(takes=3)] * 262)


@deep
@timing
def test_late_start(play):
    """A job that starts late counts from when it really started."""
    play.example(Queue(1, 1000), [0, 0, 0], pause=(0.5, 1.625))
    play.example(Queue(2, 1000), [0, 0.25, 0.5, 0.5, 0.5, 0.5], pause=(0.75, 4.5))
    play.example(Queue(1, 1000), [0, 0, 1.5], pause=(0.9375, 1.0625))
    # A few milliseconds count too, whether the machine was late or the job.
    play.example(Queue(1, 1000), [0, 0, 0], pause=(0.5, 1.0037))
    play.example(Queue(1, 1000), [0, 1.0037, 1.0037])
    # However old the log has grown, a newcomer does not pass a job that has yet to wake.
    for max_jobs, ends in product((1, 3), (1.25, MONTH)):
        play.example(Queue(max_jobs, 1000), [0] * (max_jobs + 1) + [ends], pause=(0.5, ends))


@timing
def test_ranges(play, search, ranges):
    """The rules hold over the whole of the fine print's ranges."""
    example = partial(play.example, is_large=True)
    # Times that fall apart when they are rounded to tenths or hundredths of a second.
    for duration_ms in [*ranges.duration_ms.edges, 333, 2010, 2019, 1004, 1996]:
        example(Queue(2, duration_ms), [0.0137] * 5)
        near_misses(play, Queue(2, duration_ms))
    for wait in 0.002, 0.004, 0.02:
        example(Queue(1, 1000), [0, 1 - wait])
    example(Queue(1, 1000), [0, 0, 0.25, 0.5, 0.5], one_function=True)
    counts = [int(it) for it in search.numbers() if 2 <= it <= ranges.max_jobs.most and it not in UNITS]
    for max_jobs, duration_ms in product((1, min(max([2, *counts]) + 10, ranges.jobs.most)), (60_000, MONTH * 1000)):
        near_misses(play, Queue(max_jobs, duration_ms))
    example(Queue(2, 1000), [Job(takes=MONTH), Job(takes=MONTH, raises=ApiError), 0, *[MONTH + 0.0137] * 3])
    # A worker that gives up after some idle seconds must not lose the job that comes just then.
    for idle in (number for number in search.numbers() if 0.1 <= number <= MONTH):
        for turns in range(3):
            example(Queue(2, 125), [0, Job(idle, turns=turns)])
    # Once with room for all, and once with each job waiting its turn.
    for max_jobs in 1000, 1:
        example(Queue(max_jobs, 125), [*(Job(raises=error) for error in ERRORS), 1 / 64])
        example(Queue(max_jobs, 125), [*(Job(returns=result) for result in [*RESULTS, *search.words()]), 0])
    example(Queue(4, 125), [Job(raises=ApiError)] * ranges.failures.most + [0] * 5)
    # Only a queue with room shows a pause that is no longer than its usual wait.
    for error in ApiError, ConnectionError, TimeoutError, outcomes.TooManyRequests:
        example(Queue(1000, 1000), [Job(raises=error)] * ranges.failures.most + [1 / 64])

    crowd = ranges.jobs.most
    example(Queue(crowd, 1000), [Job(takes=3)] * crowd)
    # Over the queue's life, enough jobs wait, fail and succeed to pass the counts in the source.
    life = max(crowd, min(2 * past_own_numbers(search, ranges.max_jobs, 0), ranges.max_jobs.most) + 200)
    example(Queue(100, 1000), [Job(n // crowd * crowd / 100, raises=ApiError if n % 2 else None) for n in range(life)])
    limit = past_own_numbers(search, ranges.max_jobs, 1100)
    example(Queue(limit, 60_000), [number // crowd for number in range(limit + 1)])
    # Each count in the source is passed just before the oldest start runs out, so a rough tidying of the log shows.
    if counts:
        limit, free = min(max(counts) + 2, ranges.max_jobs.most), 0.0137 + 60.936
        rush = [free - 0.006 + number // crowd / 5000 for number in range(1, limit)]
        example(Queue(limit, 60_936), [0.0137, *rush, free - 0.004])


@timing(points=0)
def test_long_life(student, driver, run_async, search, ranges):
    """A large limit still holds after very many jobs."""
    counts = [it for it in search.numbers() if ranges.max_jobs.most < it <= LONGEST_LIFE and it != MS_PER_MINUTE]
    if not counts:
        return
    queue = Queue(min(past_own_numbers(search, ranges.max_jobs, 1100) + 100, ranges.max_jobs.most), 1000)
    # The window fills just after the count in the source is passed, so any start that is forgotten then is missed.
    full_at = int(max(counts)) + 10
    batches = [full_at % queue.max_jobs, full_at - full_at % queue.max_jobs + 10]
    starts = run_async(driver.starts_of_a_long_life(student.ThrottledQueue, queue, batches), within=MONTH)
    for number, (first, last) in enumerate(zip(starts, starts[queue.max_jobs :], strict=False), queue.max_jobs + 1):
        if last - first < queue.window - EARLY:
            raise Failure(
                f"{queue} is given quick jobs, one after another. Job {number:,} makes {queue.max_jobs + 1:,} starts "
                f"within {seconds(last - first)}.",
                symptom="early",
            )


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
