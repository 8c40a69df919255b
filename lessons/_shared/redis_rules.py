"""Rules that the Redis limiters have in common."""

import math
from collections.abc import Callable
from functools import partial
from itertools import count, permutations, product

from grader.checks import Excerpt, Failure, Setup, Subject, call, format_answer
from grader.demo import clock, format_reply
from lessons._shared.texts import widest
from lessons._shared.traffic import N, Y

ALIKE = ["ann", "Ann", "ann ", "ann:1", "ann_1", "ann1", "{ann}", "a*", "o'ann\"", "änn", "önn", "", "x" * 70, "x" * 71]
PROBE = "zoe"
MOST_GAPS = 24
MOST_DENIALS = 1024
# Seconds that a command and its reply take on a slow line. They differ, so that their midpoint is off too.
WAY_OUT, WAY_BACK = 0.01, 0.03
# The most calls that each of many users makes.
MOST_CALLS_EACH = 128
# The length of a visitor's name, which is enough for a leak to show.
USUAL_LENGTH = 200
# Seconds between two calls, after which an expiry may look too fresh to need renewing.
SHORT_GAPS = 0.02, 0.4, 1.9, 25, 2000, 100_000


def rivals(keys: list[str]) -> list[str]:
    """The names that would be given one of these keys, such as "zoe:at" when they are "b:zoe" and "b:zoe:at"."""
    found = []
    for pattern, key in permutations(keys, 2):
        head, name, tail = pattern.partition(PROBE)
        if name and key.startswith(head) and key[len(head) :].endswith(tail):
            found.append(key[len(head) :].removesuffix(tail))
    return found


def keeps_users_apart(servers, one_each: Setup) -> None:
    """`one_each` is a limiter that admits one request at a time from each user.

    Key names are the student's, so the names most likely to collide are read off the keys that they make.
    """
    __tracebackhide__ = True
    servers.replay.example(one_each, [call(PROBE)], [Y])
    keys = [key.name.decode(errors="replace") for key in servers.store.contents()]
    servers.replay.example(one_each, [call(name) for name in ALIKE * 2], [Y] * len(ALIKE) + [N] * len(ALIKE))
    for rival in rivals(keys)[:4]:
        try:
            servers.replay.example(one_each, [call(PROBE), call(rival)] * 2, [Y, Y, N, N])
            servers.replay.example(one_each, [call(rival), call(PROBE)] * 2, [Y, Y, N, N])
        except Failure as failure:
            raise Failure(*failure.evidence, symptom="two users, one key") from None


def keeps_wide_names_apart(servers, one_each: Setup, longest: int, within: float) -> None:
    """The longest names, of letters that take four bytes each."""
    __tracebackhide__ = True
    names = widest(longest)
    servers.replay.example(one_each, [call(name) for name in names * 2], [Y] * len(names) + [N] * len(names))
    expect_keys_to_go(servers, within, f"{described(one_each)} is called for names of {longest:,} characters.")


def expect_keys_to_go(servers, within: float, *story: str | Excerpt) -> None:
    """Looks at what the calls so far have left in Redis. The `story` tells the student what those were."""
    __tracebackhide__ = True
    for key in servers.store.contents():
        if key.expires_in is None or key.expires_in > within:
            fate = "has no expiry" if key.expires_in is None else f"stays for {key.expires_in:,.0f} s"
            told = f"Then the key {format_reply(key.name)} {fate}. An idle user's keys must go within {within:,.0f} s."
            raise Failure(*story, told, symptom=("lasts", key.expires_in is None))


def shares_only_redis(servers, two_each: Setup) -> None:
    """`two_each` is a limiter that admits two requests at a time from each user."""
    __tracebackhide__ = True
    twice = [call("ann", at=1)] * 2
    servers.share_only_redis(two_each, before=twice[:1], undone=twice, after=twice)


def shares_no_lock(servers, one_each: Setup) -> None:
    """Call this once the same race has passed. A lock that the servers share would have hidden some of its orders."""
    __tracebackhide__ = True
    for gap in range(0, MOST_GAPS, 2):
        running, answers = servers.start([one_each] * 2), []

        def overtake(running=running, answers=answers):
            # Server B may wait for a key of A's to expire. Only that lets it go on.
            sent = count()
            servers.store.before_step = lambda: clock.advance(next(sent) > MOST_GAPS)
            answers.extend(running.answers([call("ann", at=0.5, on=1)]))

        answer, sent = running.interrupt(call("ann", at=0.5), gap, overtake)
        if sent is None or clock.now >= 1:
            return
        if [answer, *answers] not in ([Y, N], [N, Y]):
            lines = ("server A sends", *(f"  {line}" for line in sent), "and then stalls, while server B makes a call")
            raise Failure(
                Excerpt(described(one_each), lines),
                f"One call should be True and the other False. A: {answer!r}. B: {format_answer(answers[0])}.",
                "Your servers keep out of each other's way by something other than Redis, such as a lock in memory. "
                "Real servers cannot.",
                symptom="shared lock",
            )


def described(setup: Setup) -> str:
    return str(setup).replace("(", "(client, ", 1)


def bears_a_late_reply(servers, one_in_ten: Setup, denials: int = 0) -> None:
    """`one_in_ten` admits one request in 10 s. A server that remembers a denial must not keep it for too long.

    The late reply comes after this many prompt `denials`.
    """
    __tracebackhide__ = True
    first, denied, last = (call("ann", at=at) for at in (0, 5, 10.5))
    servers.replay.example(one_in_ten, [first, denied, last], [Y, N, Y])
    for gap in range(1, MOST_GAPS, 2):
        running = servers.start([one_in_ten])
        running.play([first, *[denied] * denials])
        answer, sent = running.interrupt(denied, gap, partial(clock.advance, 3))
        if sent is None:
            return
        if (answers := [answer, *running.play([last])]) != [N, Y]:
            lines = (
                "try_acquire('ann') at 0 s is True",
                *[f"try_acquire('ann') at 5 s is False, {denials:,} times"] * bool(denials),
                "try_acquire('ann') at 5 s sends",
                *(f"  {line}" for line in sent),
                f"  and that reply takes 3 s to arrive. The call is {answers[0]!r}",
                f"try_acquire('ann') at 10.5 s is {answers[1]!r}",
            )
            told = "The last two calls should be False and True. A reply tells how things stood when Redis sent it."
            raise Failure(Excerpt(described(one_in_ten), lines), told, symptom="late reply")


def bears_a_slow_start(servers, one_in_ten: Callable[..., Setup]) -> None:
    """`one_in_ten(at=t)` is made at t. Whatever it learns about the time over a slow line is a little off."""
    __tracebackhide__ = True
    running, store, ran_at = servers.start([one_in_ten(at=1), one_in_ten(at=5)]), servers.store, []

    def way_out():
        clock.advance(WAY_OUT * (len(ran_at) < MOST_GAPS))

    def way_back(*_):
        ran_at.append(clock.now)
        clock.advance(WAY_BACK * (len(ran_at) < MOST_GAPS))

    usual = store.before_step, store.after_step
    store.before_step, store.after_step = way_out, way_back
    try:
        running.interrupt(call("bob", at=1), 0, way_out)
    finally:
        store.before_step, store.after_step = usual
    now = clock.now
    script = [
        (call("ann", at=now), Y),
        (call("bob", at=max(ran_at, default=now) + 10.003), Y),
        (call("ann", at=now + 9.997, on=1), N),
        (call("ann", at=now + 10.003, on=1), Y),
    ]
    lines = [
        f"A starts at 1 s. Its commands take {WAY_OUT} s to arrive, and their replies {WAY_BACK} s",
        f"A.try_acquire('bob') ends at {now:.3f} s. From here on, nothing is delayed",
    ]
    for step, right in sorted(script, key=lambda line: line[0].at):
        (answer,) = running.play([step])
        lines.append(f"{'AB'[step.on]}.try_acquire({step.args[0]!r}) at {step.at:.3f} s is {format_answer(answer)}")
        if answer is not right:
            told = f"The last call should be {right}. An earlier reply and your own clock do not give Redis's time."
            raise Failure(Excerpt(described(one_in_ten()), tuple(lines)), told, symptom="slow start")


def bears_a_flush_in_mid_call(servers, one_each: Setup) -> None:
    """A plain call comes before each flush, since even `register_script` does not survive two in one call."""
    __tracebackhide__ = True
    running, flush = servers.start([one_each]), partial(servers.store.admin, "SCRIPT", "FLUSH")
    for gap in range(2, MOST_GAPS, 2):
        running.play([call(f"bob{gap}")])
        step, told = call(f"ann{gap}"), f"Redis forgot its scripts just before command {gap // 2 + 1} of this call."
        try:
            answer, sent = running.interrupt(step, gap, flush)
        except Failure as failure:
            raise Failure(*failure.evidence, told, symptom="flush in mid-call") from None
        if sent is None:
            return
        if (answers := [answer, *running.play([step])]) != [Y, N]:
            outcome = f"It and the same user's next should be True and False. Yours: {answers}."
            raise Failure(Excerpt(described(one_each), tuple(sent)), told, outcome, symptom="flush in mid-call")


def bears_clocks_that_agree(servers, two_each: Setup) -> None:
    """Servers whose clocks read the same make the same ids from them. Call this last in a check."""
    __tracebackhide__ = True
    servers.synchronise_clocks()
    try:
        servers.replay.example([two_each] * 2, [call("ann", on=on) for on in (0, 1, 0)], [Y, Y, N])
    except Failure as failure:
        raise Failure(*failure.evidence, "Here the two servers' clocks happen to agree.", symptom="twins") from None


def bears_a_stall(servers, limiter: Callable[[int, int], Setup], limit: int = 1, denials: int = 0) -> None:
    """`limiter(n, seconds)` admits n requests in that time. The wait ends while a call is between two commands.

    At whatever instant the call is taken to happen, it cannot pass before 100 s, so it still counts at the end.
    """
    __tracebackhide__ = True
    setup = limiter(limit, 100)
    for gap, overtaken in product(range(2, MOST_GAPS, 2), (False, True)):
        running, answers = servers.start([setup] * 2), []
        running.play([*(call("ann", at=at) for at in range(limit)), *[call("ann", at=10)] * denials])

        def stall(running=running, answers=answers, overtaken=overtaken):
            answers.extend(running.play([call("ann", at=169, on=1)] * overtaken))
            clock.advance_to(170)

        answer, sent = running.interrupt(call("ann", at=10), gap, stall)
        if sent is None:
            return
        lines = (
            *(f"A.try_acquire('ann') at {at} s" for at in range(limit)),
            *[f"A.try_acquire('ann') at 10 s, {denials:,} times"] * bool(denials),
            "A.try_acquire('ann') at 10 s sends",
            *(f"  {line}" for line in sent),
            "  and stalls",
            *(f"  B.try_acquire('ann') at 169 s is {format_answer(it)}" for it in answers),
            f"  A goes on at 170 s, and its call is {format_answer(answer)}",
        )
        if denials:
            expect_keys_to_go(servers, 10 * 100 + 60, Excerpt(described(setup), lines))
        for at in range(171, 172 + limit):
            answers += running.play([call("ann", at=at, on=1)])
            lines += (f"B.try_acquire('ann') at {at} s is {format_answer(answers[-1])}",)
        if (passed := [answer, *answers].count(Y)) != limit:
            raise Failure(
                Excerpt(described(setup), lines),
                f"There is no room until 100 s, so exactly {limit} of the calls that end after that should be True. "
                f"Yours: {passed}. What one command tells you, even the time, may be stale by the next.",
                symptom=("stall", bool(denials)),
            )


def bears_delays_in_a_flood(servers, search, limiter: Callable[[int, int], Setup]) -> None:
    """After many denials, a server may start to answer from memory, or to send further commands."""
    __tracebackhide__ = True
    running, store, steps = servers.start([limiter(1, 10)]), servers.store, []
    running.play([call("ann")])
    longest = max((int(number) for number in search.numbers() if number <= MOST_DENIALS), default=0)
    # For each number of steps that a call takes, the denials before the first such call.
    firsts: dict[int, int] = {}
    usual, store.after_step = store.after_step, lambda commands, _: steps.append(commands)
    try:
        for denials in range(longest + 5):
            steps.clear()
            running.play([call("ann", at=5)])
            firsts.setdefault(len(steps), denials)
    finally:
        store.after_step = usual
    for length, denials in firsts.items():
        if not length:
            # The last reply that it asks for is the one to delay.
            bears_a_late_reply(servers, limiter(1, 10), max(denials - 1, 0))
        elif length > 1 and denials:
            bears_a_stall(servers, limiter, denials=denials)
            ann, later = call("ann", at=5), [call("ann", at=at) for at in (6, 16, 16)]
            servers.crashes(limiter(1, 10), ann, before=[call("ann"), *[ann] * denials], after=later, within=160)


def calls_to_be_remembered(servers, search, footprint, limiter) -> int:
    """After how many calls `limiter`, with a limit of 1, starts to hold a name in itself or in a value. Else 0."""
    servers.store.reset()
    for denials in 0, *(int(number) for number in search.numbers() if number <= MOST_CALLS_EACH):
        user = f"visitor denied {denials} times"
        # Code may well hold the name of the latest caller, so another comes after.
        for caller in *[user] * (denials + 2), "bob", "bob":
            limiter.try_acquire(caller)
        held = [*footprint.kept_text(limiter), *(repr(key.value) for key in servers.store.contents())]
        if any(user in text for text in held):
            # The lessons' other checks already have users who are denied once.
            return denials + 2 if denials else 0
    return 0


def visitor_name(label: object, length: int) -> str:
    """A name of unusual length has unusual characters too."""
    odd = "" if length == USUAL_LENGTH else " \u00c9\u674e:{/}*\n"
    return f"visitor{label}{odd}".ljust(length, ".")


def may_keep_rare_names(search, footprint, limiter, longest: int) -> bool:
    """Whether `limiter` holds on to a long, odd name, or its source has a number that may be such a name's length."""
    for caller in visitor_name(" ~~~", longest), "bob", "bob":
        limiter.try_acquire(caller)
    is_held = any(" ~~~" in text for text in footprint.kept_text(limiter))
    return is_held or any(USUAL_LENGTH <= number <= longest for number in search.numbers())


def stays_level_as_users_pass(
    servers,
    footprint,
    one_a_minute,
    rounds: int = 12,
    calls: tuple[int, ...] = (1, 2, 3),
    only_redis: bool = False,
    length: int = USUAL_LENGTH,
    pause: float = 55,
) -> None:
    """`one_a_minute` is the student's object."""
    __tracebackhide__ = True
    visitors, users = count(1000), round(715 / pause)

    def play_round(_):
        for turn in range(users):
            user = visitor_name(next(visitors), length)
            for _ in range(calls[turn % len(calls)]):
                one_a_minute.try_acquire(user)
            clock.advance(pause)

    times = " to ".join(map(str, sorted({min(calls), max(calls)})))
    play_round.__doc__ = (
        f"Every {pause:g} s, for 12 minutes, a new user calls {times} times at a limit of 1, and never returns. "
        f"Each name has {length:,} characters."
    )
    # A cache of denials holds only some of the users.
    subject, newcomers = (None, 0) if only_redis else (one_a_minute, users // 2)
    footprint.stays_level(subject, play_round, rounds, also=servers.stored_bytes, newcomers=newcomers)


def shared_keys_stay_level(servers, search, footprint, one_a_minute) -> None:
    """A key that each new user adds to must be pruned, since users may come too often for it ever to expire.

    Call this after `calls_to_be_remembered`, whose keys show whether any may be shared.
    """
    __tracebackhide__ = True
    if all(b"visitor" in name or b"bob" in name for name in servers.store.admin("KEYS", "*")):
        return
    for calls in 2, *(int(number) + 2 for number in search.numbers() if number <= MOST_CALLS_EACH):
        sizes: dict[bytes, int] = {}
        for turn in "ab":
            clock.call_after([0] * calls, one_a_minute.try_acquire, visitor_name(f"{calls}{turn}", USUAL_LENGTH))
            keys = servers.store.contents()
            # A counter gains a digit now and then.
            grown = [key for key in keys if len(repr(key.value)) > sizes.get(key.name, math.inf) + 2]
            sizes = {key.name: len(repr(key.value)) for key in keys}
        if grown:
            pause = max(min(55, *(0.9 * (key.expires_in or math.inf) for key in grown)), 0.9)
            stays_level_as_users_pass(servers, footprint, one_a_minute, 6, (calls,), only_redis=True, pause=pause)
            return


def keeps_retrying(servers, limiter: Subject, losses: int) -> None:
    """`limiter(n, seconds)` admits n requests in that time. The calls afterwards show whether every one was counted."""
    __tracebackhide__ = True
    room = losses + 2
    servers.race.losing(limiter(room, 3600), call("ann"), times=losses, after=[call("ann")] * room, unit="permit")
