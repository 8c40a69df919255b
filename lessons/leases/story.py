"""Plays a story on the servers, has the ledger judge it, and shows the shortest story that still goes wrong."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import redis

from grader.checks import Failure, Subject, call, shrink, step_wall_clock, timeline
from grader.demo import clock
from lessons._shared import models
from lessons.leases.ledger import Broken, Ledger, Settings, server_name

SERVERS = 3
MOST_GAPS = 12
# How many stories are played in the search for a shorter one.
MOST_TRIES = 40

# With one server, or a batch of 1, nothing can be stranded, and every answer is that of a plain fixed window.
limiter = Subject("LeasedLimiter", "try_acquire", lambda limit, window, batch: models.FixedWindow(limit, window))


class Calls(NamedTuple):
    server: int
    at: float
    count: int = 1
    user: str = "ann"
    every: float = 0


class SetLimit(NamedTuple):
    server: int
    at: float
    limit: int
    user: str = "ann"


class SetWallClock(NamedTuple):
    """On the server that was called last."""

    at: float
    seconds: float


class SlowCall(NamedTuple):
    """One call that is held up in one gap until `until`. Other servers make the `meanwhile` calls."""

    server: int
    at: float
    until: float
    gap: int = 0
    meanwhile: tuple[Calls, ...] = ()
    user: str = "ann"


class LaggingCall(NamedTuple):
    """One call, in which each of the first so many replies is `lag` seconds late."""

    server: int
    at: float
    replies: int
    lag: float
    user: str = "ann"


Story = tuple[Calls | SetLimit | SetWallClock | SlowCall | LaggingCall, ...]


def seconds(at: float) -> str:
    return f"{round(at, 4):.12g} s"


def quoted(user: str) -> str:
    # Long names are mostly padding, and may differ anywhere.
    short = re.sub(r"(.)\1{7,}", r"\1\1...\1", user)
    return repr(short) if len(short) < 24 else f"{short[:10]!r}...{short[-10:]!r}"


class Telling:
    """One story as it is played."""

    def __init__(self, servers, settings: Settings, origin: int) -> None:
        self._store, self._ledger = servers.store, Ledger(settings, origin)
        self._running = servers.start([limiter(*settings)] * SERVERS)
        self._trips = 0
        self.rows: list[dict[str, str]] = []
        self.ran_out_of_gaps = False

    def play(self, story: Story) -> Broken | None:
        __tracebackhide__ = True
        usual, self._store.after_step = self._store.after_step, self._count_trip
        plays = {
            Calls: self._calls,
            SetLimit: self._set_limit,
            SetWallClock: self._set_clock,
            SlowCall: self._slow,
            LaggingCall: self._lagging,
        }
        try:
            for part in story:
                plays[type(part)](part)
        except Broken as broken:
            return broken
        finally:
            self._store.after_step = usual
        return None

    def _count_trip(self, commands, replies) -> None:
        loads = commands[0][0].upper() in (b"SCRIPT", b"FUNCTION")
        self._trips += not loads and not isinstance(replies[0], redis.exceptions.NoScriptError)

    def _row(self, what: str, at: str, window_at: float, **cells: str) -> None:
        starts = self._ledger.start_of(self._ledger.window_of(window_at))
        self.rows.append({"call": what, "at": at, "window\nfrom": seconds(starts), "yours": "", "trips": ""} | cells)

    def _calls(self, calls: Calls) -> None:
        self._judge(calls, self._make(calls))

    def _make(self, calls: Calls) -> list[tuple[list[float], list[object], int]]:
        """For each window: the times of the calls, their answers, and the round trips."""
        made = []
        for _, group in groupby((calls.at + n * calls.every for n in range(calls.count)), self._ledger.window_of):
            times, before = list(group), self._trips
            answers = self._running.play(call(calls.user, at=at, on=calls.server) for at in times)
            made.append((times, answers, self._trips - before))
        return made

    def _judge(self, calls: Calls, made: list[tuple[list[float], list[object], int]]) -> None:
        for times, answers, trips in made:
            judged = 0
            try:
                for judged, (at, answer) in enumerate(zip(times, answers, strict=True), 1):  # noqa: B007
                    self._ledger.answer(calls.server, calls.user, answer, at, at)
                self._ledger.round_trips(calls.server, calls.user, times[0], len(times), trips)
            finally:
                label = f"{server_name(calls.server)}.try_acquire({quoted(calls.user)})" + f" x {judged:,}" * (
                    judged > 1
                )
                span = " to ".join(dict.fromkeys([seconds(times[0]), seconds(times[judged - 1])]))
                counted = str(trips) if judged == len(times) else ""
                self._row(label, span, times[0], yours=_runs(answers[:judged]), trips=counted)

    def _set_limit(self, part: SetLimit) -> None:
        self._running.play([call(part.user, part.limit, at=part.at, on=part.server, method="set_limit")])
        self._ledger.set_limit(part.user, part.limit, part.at)
        label = f"{server_name(part.server)}.set_limit({quoted(part.user)}, {part.limit})"
        self._row(label, seconds(part.at), part.at)

    def _set_clock(self, part: SetWallClock) -> None:
        self._running.play([step := step_wall_clock(part.seconds, part.at)])
        self._row(step.label, seconds(part.at), part.at)

    def _slow(self, part: SlowCall) -> None:
        made = []

        def meanwhile() -> None:
            made.extend((calls, self._make(calls)) for calls in part.meanwhile)
            clock.advance_to(part.until)

        answer, sent = self._running.interrupt(call(part.user, at=part.at, on=part.server), part.gap, meanwhile)
        self.ran_out_of_gaps = sent is None
        name, end = server_name(part.server), part.at if sent is None else part.until
        label = f"{name}.try_acquire({quoted(part.user)})"
        if sent is not None:
            self._ledger.slow_call(part.user, part.at, end)
            self._row(label, seconds(part.at), part.at, yours="(waiting)")
            for calls, answers in made:
                self._judge(calls, answers)
            late = f"the reply to {sent[-1].split()[0]:.12}" if part.gap % 2 else f"its {'next ' * bool(sent)}command"
            label = f"{name}: {late} arrives"
        self._row(label, seconds(end), end, yours=_runs([answer]))
        self._ledger.answer(part.server, part.user, answer, part.at, end)

    def _lagging(self, part: LaggingCall) -> None:
        lags = [part.lag] * part.replies
        self._store.after_step = lambda *_: clock.advance(lags.pop() if lags else 0)
        answer, _ = self._running.interrupt(call(part.user, at=part.at, on=part.server), 0, lambda: None)
        self._store.after_step = self._count_trip
        name, late = server_name(part.server), part.replies - len(lags)
        end = part.at + late * part.lag
        self._ledger.slow_call(part.user, part.at, end)
        self._row(f"{name}.try_acquire({quoted(part.user)})", seconds(part.at), part.at, yours="(waiting)")
        self._row(f"{name}: {late} x a reply {seconds(part.lag)} late", seconds(end), end, yours=_runs([answer]))
        self._ledger.answer(part.server, part.user, answer, part.at, end)


def _runs(answers: list[object]) -> str:
    runs = [(f"{answer:.20}", len(list(group))) for answer, group in groupby(answers, repr)]
    texts = [answer if len(answers) == 1 else f"{count:,} {answer}" for answer, count in runs]
    return ", ".join(texts if len(texts) <= 3 else [texts[0], "...", texts[-1]])


class Teller:
    def __init__(self, servers) -> None:
        self._servers = servers
        self.origin = int(servers.client(0).time()[0] - clock.now)

    def __call__(self, settings: tuple[int, int, int], story: Iterable) -> None:
        """A story with a slow call is played once for each gap in that call."""
        __tracebackhide__ = True
        story = tuple(story)
        for gap in range(MOST_GAPS if any(isinstance(part, SlowCall) for part in story) else 1):
            varied = tuple(part._replace(gap=gap) if isinstance(part, SlowCall) else part for part in story)
            telling = Telling(self._servers, Settings(*settings), self.origin)
            if broken := telling.play(varied):
                raise self._failure(Settings(*settings), varied, broken)
            if telling.ran_out_of_gaps:
                return

    def _failure(self, settings: Settings, story: Story, broken: Broken) -> Failure:
        rule, tries = broken.args[0], iter(range(MOST_TRIES))

        def fails(shorter: Story) -> bool:
            if next(tries, None) is None:
                return False
            found = Telling(self._servers, settings, self.origin).play(shorter)
            return found is not None and found.args[0] == rule

        story = shrink(story, fails, _fewer_calls)
        telling = Telling(self._servers, settings, self.origin)
        broken = telling.play(story) or broken
        caption = f"LeasedLimiter(client, limit={settings.limit}, window={settings.window}, batch={settings.batch})"
        table = timeline(caption, telling.rows)
        return Failure(table, broken.args[1], self._servers.draw_keys(), symptom=(rule, settings, story))


def _fewer_calls(story: Story) -> Iterator[Story]:
    for index, part in enumerate(story):
        if isinstance(part, Calls) and part.count > 1:
            for count in 1, part.count // 2:
                yield (*story[:index], part._replace(count=count), *story[index + 1 :])
