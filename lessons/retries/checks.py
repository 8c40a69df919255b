import time
from datetime import UTC, datetime
from itertools import permutations
from urllib.error import URLError

import pytest

from grader.checks import (
    Failure,
    History,
    Subject,
    Table,
    behaviour,
    call,
    concurrency,
    format_answer,
    main_point,
    timing,
)
from lessons._shared.sizes import long_run, own_values, values_to_try
from lessons._shared.traffic import N, Y
from lessons.retries.driver import (
    Call,
    OSErrorWithECONNREFUSED,
    Policy,
    Reply,
    SubclassOfConnectionRefusedError,
    SubclassOfConnectionResetError,
    SubclassOfTimeoutError,
    quoted,
)
from lessons.retries.rules import IDEMPOTENT, ROUNDING, Budget, Story, caption, seconds
from lessons.retries.spread import LONG_CEILING, SHORTEST_CEILING, expect_even, unevenness

budget = Subject("RetryBudget", "try_withdraw", Budget)
TAKE, PAY = call(), call(method="deposit")
DAY, BILLION = 86_400, 10**9
SAMPLE, SMALL_SAMPLE = 300, 80
# Every right answer has these among its numbers, and they are no thresholds.
STATUSES = 429, 502, 503, 504
EVERY_RULE = {"waits": True, "timeouts": True, "tokens": True}
SHARING = {"in turn": "on one Retrier, one after another", "in threads": "that threads make on one Retrier"}


def get(*replies, **options):
    return Call(tuple(it if isinstance(it, Reply) else Reply(it) for it in replies), **options)


@pytest.fixture
def play(restart_student, driver):
    def play(policy, *calls, sharing="in turn", waits=False, timeouts=False, tokens=False):
        __tracebackhide__ = True
        seen = driver.play(restart_student().Retrier, policy, list(calls), sharing)
        stories = [Story(policy, *pair) for pair in zip(calls, seen, strict=True)]
        for number, story in enumerate(stories, 1):
            if problem := story.problem(waits, timeouts) or (tokens and story.budget_problem()):
                evidence = [story.table(problem.attempts)] if problem.attempts else []
                evidence.append(problem.words)
                if sharing in SHARING and (number > 1 or sharing == "in threads"):
                    evidence.append(f"This is call {number} of {len(calls)} {SHARING[sharing]}.")
                    if takes := calls[0].withdrawal_takes:
                        evidence.append(f"In call 1, `try_withdraw` takes {seconds(takes)}.")
                raise Failure(*evidence, symptom=(problem.rule, str(policy), str(story.call)))
        return stories

    return play


@pytest.fixture
def read(student, driver):
    def read(cases, *story):
        """Each case is a header, and the seconds that it asks for, or a list of right readings."""
        __tracebackhide__ = True
        answers = driver.read_far_from_greenwich(student.retry_after, list(cases))
        for (value, right), answer in zip(cases.items(), answers, strict=True):
            readings = right if isinstance(right, list) else [right]
            is_number = isinstance(answer, int | float) and not isinstance(answer, bool)
            if not (is_number and any(abs(min(answer, BILLION) - it) <= ROUNDING for it in readings)):
                due = "a billion or more" if right == BILLION else f"{readings[0]:.12g}"
                row = (quoted(value), due, format_answer(answer))
                now = time.strftime("%d %b %Y %H:%M:%S", time.gmtime())
                table = Table(
                    f"retry_after(value) at {now} GMT, in Sydney", ("value", "expected", "yours"), (row,), (0,)
                )
                raise Failure(table, *story, symptom=row)

    return read


def spellings(instant):
    date = datetime.fromtimestamp(instant, UTC)
    return [f"{date:%a, %d %b %Y %H:%M:%S} GMT", f"{date:%A, %d-%b-%y %H:%M:%S} GMT", date.ctime()]


@behaviour
def test_header(read, clock):
    """retry_after reads seconds, and dates in all three spellings."""
    read({"120": 120, "0": 0, "1": 1, "007": 7, "86400": DAY, "31536000": 365 * DAY})
    for pause in 0.25, 5 * DAY:
        clock.advance(pause)
        now = time.time()
        for ahead in 30, 1, 3 * DAY, 180 * DAY, 400 * DAY, -30, -3 * DAY:
            read(dict.fromkeys(spellings(int(now) + ahead), max(int(now) + ahead - now, 0)))
    clock.step_wall(-3600)
    now = time.time()
    read({spellings(int(now) + 30)[0]: int(now) + 30 - now}, "The wall clock has just been set back by an hour.")
    read({"476299337": 476_299_337, str(BILLION - 1): BILLION - 1})
    # The second spelling is left out, since its year has only two digits.
    now = time.time()
    read(dict.fromkeys(spellings(int(now) + BILLION - 1)[::2], int(now) + BILLION - 1 - now))


@behaviour
def test_odd_header(read, ranges):
    """No text in the header can break retry_after."""
    dates = ["Sun, 31 Feb 2094 08:49:37 GMT", f"Sun, 06 Nov {'9' * 20} 08:49:37 GMT", "Sun, 06 Nov"]
    read({"5": 5, **dict.fromkeys(["", "soon", "-5", "nan", "inf", "5 s", "\xb2", *dates], 0)})
    read({"1.5": [0, 1.5], "+1": [0, 1], "\u0661": [0, 1]})
    read({value: 0 for value in ranges.value.edges if not any(map(str.isdigit, value))})
    longest = ranges.value.most
    read({"9" * 20: BILLION, "9" * 400: BILLION, "9" * longest: BILLION})
    read({"7".zfill(20): 7, "7".zfill(longest): 7})


def earning(price, tokens=2):
    return History(budget(2, price), [TAKE, TAKE, *[*[PAY] * (price - 1), TAKE, PAY, TAKE] * tokens])


def spending(capacity, price=3):
    return History(budget(capacity, price), [PAY, *[TAKE] * (capacity + 1), *[PAY] * price, TAKE, TAKE])


@behaviour
def test_budget(replay, ranges):
    """The budget starts full, and only deposits refill it."""
    replay.example(budget(2, 2), [TAKE, TAKE, TAKE, 400 * DAY], [Y, Y, N, N])
    replay.example(budget(1, 2), [TAKE, PAY, TAKE, PAY, TAKE, TAKE], [Y, None, N, None, Y, N])
    replay.example(budget(1, 2), [PAY, PAY, TAKE, TAKE], [None, None, Y, N])
    replay.example(budget(1, 2), [PAY, TAKE, PAY, TAKE], [None, Y, None, N])
    replay.example(budget(2, 2), [TAKE, PAY, TAKE, PAY, TAKE, TAKE], [Y, None, Y, None, Y, N])
    replay.example([budget(1, 1), budget(2, 3)], [TAKE, TAKE, *[call(on=1)] * 3], [Y, N, Y, Y, N])
    replay.traffic(map(earning, ranges.calls_per_retry.edges))
    replay.traffic(map(spending, ranges.capacity.edges))


@concurrency
def test_shared_budget(race):
    """Threads that share a budget neither gain nor lose a token."""
    race(budget(1, 1), [TAKE, TAKE], unit="token")
    race(budget(2, 1), [PAY, PAY], before=[TAKE, TAKE], after=[TAKE] * 3)
    race(budget(2, 1), [PAY, TAKE], before=[TAKE], after=[TAKE] * 3)
    # Room for only one of the deposits, and then two halves that make a token.
    race(budget(1, 1), [PAY, PAY], before=[TAKE], after=[TAKE] * 2)
    race(budget(1, 2), [PAY, PAY], before=[TAKE, PAY], after=[TAKE, PAY, TAKE])
    race(budget(2, 2), [PAY, PAY], before=[TAKE, TAKE], after=[TAKE, PAY, TAKE])


@behaviour
def test_attempts(play):
    """A call tries until it succeeds or its attempts run out."""
    play(Policy(), get(200))
    play(Policy(), get(503, 200))
    play(Policy(), get(ConnectionError, 200))
    for attempts in 3, 1, 2:
        for replies in [503], [TimeoutError], [TimeoutError, 503], [503, TimeoutError]:
            play(Policy(attempts), get(*replies))
    play(Policy(), get(503), get(503, 503, 200), get(TimeoutError), get(200))
    play(Policy(), get(Reply(404, is_false=True)), get(Reply(503, is_false=True)))


@main_point
@behaviour
def test_safe(play):
    """Only what is safe to repeat, and may yet work, is retried."""
    passing = [429, 502, 503, 504, ConnectionRefusedError, ConnectionError, TimeoutError]
    passing += [ConnectionResetError, BrokenPipeError, ConnectionAbortedError]
    passing += [SubclassOfTimeoutError, SubclassOfConnectionResetError, SubclassOfConnectionRefusedError]
    lasting = [404, 500, 201, 204, 301, 400, 401, 403, 408, 409, 425, 428, 430, 501, 505, 599]
    lasting += [ValueError, OSError, PermissionError, KeyError, OSErrorWithECONNREFUSED]
    lasting += [Reply(301, "1"), Reply(200, "1"), Reply(413, "1")]
    for method in "GET", "POST", "PATCH", *IDEMPOTENT[1:], "CONNECT", "LOCK":
        for outcome in *passing, Reply(503, "1"), *(lasting if method in ("GET", "POST") else [404]):
            play(Policy(), get(outcome, 200, method=method))
    # An exception is judged by its own class, whatever caused it.
    for method in "GET", "POST":
        for error, cause in permutations([ValueError, TimeoutError, ConnectionRefusedError, URLError], 2):
            play(Policy(), get(Reply(error, cause=cause), 200, method=method))
    # Each attempt is judged by itself.
    for first in 429, ConnectionRefusedError:
        for second in TimeoutError, 503, 404, ValueError:
            play(Policy(), get(first, second, 200, method="POST"))


def expect_full_jitter(stories, symptom):
    __tracebackhide__ = True
    first = stories[0]
    for number in range(1, first.policy.attempts):
        least, ceiling = first.asked(number), first.ceiling(number)
        span = f"from {seconds(least)} to {seconds(least + ceiling)}"
        which = f"Over {len(stories)} calls, the waits before retry {number} should cover the range {span} evenly."
        if ceiling >= SHORTEST_CEILING:
            shares = [story.share(number) for story in stories]
            expect_even(shares, caption(first.policy), which, (symptom, number), ceiling)


@main_point
@timing(points=2)
def test_backoff(play):
    """Waits are spread evenly under a ceiling that doubles to the cap."""
    stories = play(Policy(7, 0.5, 3), *[get(503, TimeoutError, 429)] * SAMPLE, waits=True)
    expect_full_jitter(stories, "one Retrier")
    # The gap between two independent even draws, taken round a circle, is itself even.
    if unevenness([(story.share(2) - story.share(1)) % 1 for story in stories]):
        raise Failure("A call's second wait follows from its first. Draw each wait afresh.", symptom="one draw")
    slow = get(Reply(503, takes=0.75))
    stories = play(Policy(2), *[slow] * SAMPLE, sharing="not at all", waits=True)
    if unevenness([story.share(1) for story in stories]) == "all alike":
        raise Failure(f"{SAMPLE} new Retriers all drew the same first wait, so they stay a crowd.", symptom="seeded")
    expect_full_jitter(stories, "slow replies")


@timing
def test_retry_after(play):
    """Retry-After is the least wait, and the jitter goes on top."""
    for status, header in (429, "30"), (503, "30"), (502, "30"), (503, 30), (429, -30), (429, "soon"), (429, "90000"):
        play(Policy(), *[get(Reply(status, header, takes=2.5), 200)] * 3, waits=True)
    play(Policy(), get(Reply(429, "30"), 200, method="POST"), waits=True)
    play(Policy(), get(Reply(429, "30", is_false=True), 200), waits=True)
    for step in 20, -20:
        play(Policy(), get(Reply(429, 30, wall_step=step), 200), waits=True)
    # A header speaks for one wait only.
    for then in 503, TimeoutError, Reply(429, "2"):
        play(Policy(), get(Reply(429, "30"), then, 200), waits=True)
    expect_full_jitter(play(Policy(3), *[get(Reply(429, "5"))] * SAMPLE, waits=True), "told to wait")


@timing
def test_deadline(play):
    """Attempts get the time that is left, and no wait outlasts it."""
    brisk = Policy(9, 0.125, 0.125, 10)
    play(brisk, get(200), get(Reply(503, takes=4)), get(Reply(TimeoutError, takes=4), pause=60), timeouts=True)
    play(brisk, get(Reply(200, takes=11)), get(Reply(TimeoutError, takes=10)), timeouts=True)
    for header in "9", "10", "60", 60, "9" * 400:
        play(brisk, get(Reply(429, header), 200), timeouts=True)
    play(brisk, get(503, 503, 200, withdrawal_takes=0.5), timeouts=True)
    play(brisk, get(Reply(503, takes=4, calls_again=True), 200), timeouts=True)
    for step in 3600, -3600:
        play(brisk, get(Reply(503, takes=3, wall_step=step)), timeouts=True)
    play(Policy(9, 4, 8, 10), *[get(503)] * 40, timeouts=True)
    stories = play(Policy(2, 8, 8, 2), *[get(503)] * 40, timeouts=True)
    if len(hopeless := [it for it in stories if it.seen.attempts[-1].began > 2 - ROUNDING]) > 3:
        words = "The wait was cut short to end at the deadline, which leaves the attempt no time. Give up instead."
        raise Failure(hopeless[0].table(2), words, symptom="cut to the deadline")
    if (retried := sum(len(it.seen.attempts) > 1 for it in stories)) >= 30:
        table = Table(caption(stories[0].policy), ("calls that get 503", "retried"), (("40", str(retried)),), (0,))
        words = "Most waits from 0 to 8 s would reach the deadline. Draw once, and give up if that wait would."
        raise Failure(table, words, symptom="drawn to fit")


@main_point
@behaviour
def test_spending(play):
    """Each call pays into the budget, and each retry is paid from it."""
    play(Policy(), get(200), get(503, 200), get(404), get(200, method="POST"), tokens=True)
    for outcome in 503, TimeoutError, Reply(429, "1"), ConnectionRefusedError:
        play(Policy(5), *[get(outcome, tokens=tokens) for tokens in (0, 2, 1)], tokens=True)
    play(Policy(), get(503), get(TimeoutError, method="POST"), get(ValueError), tokens=True)
    play(Policy(deadline=10), get(Reply(429, "60")), get(Reply(503, takes=11)), tokens=True)


@concurrency
def test_threads(play):
    """Calls that overlap on one Retrier leave each other alone."""
    slow = Reply(503, takes=1)
    calls = [get(slow), get(Reply(429, "5"), 200, pause=0.25), get(slow, TimeoutError, method="POST", pause=0.25)]
    calls += [get(slow, Reply(TimeoutError, takes=1), pause=0.75), get(200, pause=1)]
    play(Policy(4, 0.5, 4, 60), *calls, sharing="in threads", waits=True, timeouts=True)
    play(Policy(), get(503, 200, withdrawal_takes=5), get(503, 200, pause=1), sharing="in threads", waits=True)


def headers_are_read(read, numbers, words):
    values = [*(str(int(number) + more) for number in numbers for more in (0, 1)), *words]
    read({it: min(int(it), BILLION) for it in values if it.isascii() and it.isdigit()})
    read({it: 0 for it in words if not any(map(str.isdigit, it))})


def budgets_are_exact(replay, ranges, numbers):
    histories = [earning(it) for it in own_values(numbers, ranges.calls_per_retry)]
    histories += [spending(it) for it in own_values(numbers, ranges.capacity)]
    histories.append(spending(ranges.capacity.most, ranges.calls_per_retry.most))
    # No round unit divides by these prices, so a rounded deposit drifts.
    histories += [earning(price, tokens=8) for price in (991, 997)]
    replay.traffic([*histories, History(budget(1, 1), [TAKE, TAKE, PAY] * long_run(numbers, SAMPLE))])


def nothing_else_is_retried(play, numbers, words):
    play(Policy(), *(get(status, 200) for status in range(100, 600)), sharing="not at all")
    posts = [get(int(number), 200, method="POST") for number in numbers if 100 <= number < 600]
    others = [get(503, 200, method=word) for word in ("POST", *words) if word.isalpha() and word.isupper()]
    play(Policy(), *posts, *others, sharing="not at all")


def limits_are_kept(play, ranges, numbers):
    month, most = ranges.deadline.most, ranges.attempts.most
    for attempts in values_to_try(numbers, ranges.attempts):
        play(Policy(attempts, deadline=month), get(503), **EVERY_RULE)
    for deadline in values_to_try(numbers, ranges.deadline):
        play(Policy(most, deadline / 1000 + 0.001, 3600, deadline), get(TimeoutError), **EVERY_RULE)
    for wait in month - 2, ranges.deadline.awkward, *own_values(numbers, ranges.deadline):
        play(Policy(deadline=month), get(Reply(429, str(int(wait))), 200), **EVERY_RULE)


def waits_are_spread(play, ranges, numbers):
    month, most = ranges.deadline.most, ranges.attempts.most
    # Only a call's first waits show its base, so that takes many short calls.
    for base in values_to_try(numbers, ranges.base):
        policy = Policy(2, base, ranges.cap.most, month)
        expect_full_jitter(play(policy, *[get(503)] * SMALL_SAMPLE, **EVERY_RULE), str(policy))
    settings = [(most, ranges.base.least, cap) for cap in values_to_try(numbers, ranges.cap)]
    settings += [(SMALL_SAMPLE, ranges.base.most, cap) for cap in ranges.cap.edges]
    for attempts, base, cap in settings:
        (story,) = play(policy := Policy(attempts, base, cap, month), get(503), **EVERY_RULE)
        if (least := min(cap, LONG_CEILING)) >= SHORTEST_CEILING:
            shares = [story.share(it) for it in range(1, attempts) if story.ceiling(it) >= least]
            which = "The waits of one long call should cover the range from 0 to their ceilings evenly."
            expect_even(shares, caption(policy), which, str(policy), least)
    # A long life, which is also a sample large enough to show a ceiling that is only a little low.
    policy = Policy(2, ranges.base.most, ranges.cap.most, month)
    expect_full_jitter(play(policy, *[get(503)] * long_run(numbers, 2 * SAMPLE), **EVERY_RULE), "a long life")


@timing
def test_ranges(play, read, replay, ranges, search):
    """The rules hold over the whole of the fine print's ranges."""
    numbers, words = [it for it in search.numbers() if it not in STATUSES], search.words()
    headers_are_read(read, numbers, words)
    budgets_are_exact(replay, ranges, numbers)
    nothing_else_is_retried(play, numbers, words)
    limits_are_kept(play, ranges, numbers)
    waits_are_spread(play, ranges, numbers)
