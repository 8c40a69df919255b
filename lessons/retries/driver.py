"""Plays the server and the budget for the student's Retrier, and notes what they see."""

import errno
import math
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from email.utils import formatdate
from typing import Any, NamedTuple

from grader.demo import Failure, clock, explain


class Policy(NamedTuple):
    attempts: int = 3
    base: float = 1
    cap: float = 8
    deadline: float = 100_000


class Reply(NamedTuple):
    # A status, or the class of an exception.
    outcome: int | type[Exception]
    # The text of Retry-After or, for a date, about how many seconds ahead it is.
    retry_after: str | int | None = None
    takes: float = 0
    wall_step: float = 0
    # The class of the exception that this one is raised from.
    cause: type[Exception] | None = None
    is_false: bool = False
    # Whether `send` then makes a call of its own on the same Retrier, which succeeds at once.
    calls_again: bool = False


class OSErrorWithECONNREFUSED(OSError):
    errno = errno.ECONNREFUSED


class SubclassOfTimeoutError(TimeoutError):
    pass


class SubclassOfConnectionResetError(ConnectionResetError):
    pass


class SubclassOfConnectionRefusedError(ConnectionRefusedError):
    pass


class Call(NamedTuple):
    # The last one repeats.
    replies: tuple[Reply, ...]
    method: str = "GET"
    # How many withdrawals the budget grants to this call.
    tokens: int = 1000
    # How long after the call before it this one begins.
    pause: float = 0
    withdrawal_takes: float = 0

    def reply(self, index: int) -> Reply:
        return self.replies[min(index, len(self.replies) - 1)]


class Attempt(NamedTuple):
    """Times count from the start of the call."""

    began: float
    ended: float
    timeout: object
    # How far ahead the date in its reply was, if there was one.
    date_ahead: float
    deposits_before: int


class Seen(NamedTuple):
    attempts: list[Attempt]
    ended: float
    deposits: int
    tokens: int
    # What `call` did, in words, and whether that was to hand back the very outcome of the last attempt.
    answer: str
    is_last_outcome: bool


@dataclass(eq=False)
class Response:
    status: int
    headers: dict[str, str]
    _is_false: bool

    def __bool__(self) -> bool:
        return not self._is_false


def quoted(header: str) -> str:
    return repr(header) if len(header) < 50 else f"{header[:8]!r}... ({len(header):,} characters)"


class Runaway(BaseException):
    """Ends a call that has made too many attempts."""


class Exchange:
    """One call, from the server's side."""

    def __init__(self, call: Call, most_attempts: int) -> None:
        self.call, self.most_attempts, self.began = call, most_attempts, clock.now
        self.attempts: list[Attempt] = []
        self.outcomes: list[object] = []
        self.deposits = self.tokens = 0

    def send(self, timeout: float) -> Response:
        reply, began = self.call.reply(len(self.attempts)), clock.now - self.began
        if reply.takes:
            time.sleep(reply.takes)
        if reply.calls_again:
            self._retrier.call("GET", lambda timeout: Response(200, {}, False))
        if reply.wall_step:
            clock.step_wall(reply.wall_step)
        header, ahead = reply.retry_after, 0.0
        if isinstance(header, int):
            date = math.ceil(time.time()) + header
            header, ahead = formatdate(date, usegmt=True), date - time.time()
        self.attempts.append(Attempt(began, clock.now - self.began, timeout, ahead, self.deposits))
        if len(self.attempts) > self.most_attempts:
            raise Runaway
        if isinstance(reply.outcome, int):
            headers = {} if header is None else {"Retry-After": header}
            self.outcomes.append(response := Response(reply.outcome, headers, reply.is_false))
            return response
        cause = reply.cause and reply.cause("the cause")
        # Some libraries pass the cause as an argument too.
        self.outcomes.append(error := reply.outcome(cause or f"attempt {len(self.attempts)} failed"))
        error.__cause__ = error.__context__ = cause
        raise error

    def run(self, retrier: Any) -> Seen:
        self._retrier = retrier
        try:
            answer = retrier.call(self.call.method, self.send)
            words, fits = f"returned {self._name(answer)}", isinstance(answer, Response)
        except Runaway:
            answer, words, fits = None, "went on", False
        except Exception as error:
            answer, words, fits = error, f"raised {self._name(error)}", True
            if error not in self.outcomes:
                self._blame_header(error)
                raise
        is_last = fits and bool(self.outcomes) and answer is self.outcomes[-1]
        return Seen(self.attempts, clock.now - self.began, self.deposits, self.tokens, words, is_last)

    def _blame_header(self, error: Exception) -> None:
        """The student's own exception does not show the header that led to it."""
        latest = self.outcomes[-1] if self.outcomes else None
        if isinstance(latest, Response) and (header := latest.headers.get("Retry-After")):
            got = f"Attempt {len(self.outcomes)} got {latest.status}, with a `Retry-After` of {quoted(header)}."
            raise Failure(f"{got} Then your code raised this:", *explain(error), symptom=type(error).__name__)

    def _name(self, answer: object) -> str:
        for number, outcome in enumerate(self.outcomes, 1):
            if outcome is answer:
                return f"the {'response' if isinstance(outcome, Response) else 'exception'} of attempt {number}"
        return "None" if answer is None else f"a value of type {type(answer).__name__}"


class Budget:
    """Keeps a separate account for the call that each thread is making."""

    def __init__(self) -> None:
        self._exchanges: dict[int, Exchange] = {}

    def _open(self, exchange: Exchange) -> None:
        self._exchanges[threading.get_ident()] = self._latest = exchange

    def _account(self) -> Exchange:
        return self._exchanges.get(threading.get_ident(), self._latest)

    def deposit(self) -> None:
        self._account().deposits += 1

    def try_withdraw(self) -> bool:
        account = self._account()
        if takes := account.call.withdrawal_takes:
            time.sleep(takes)
        granted = account.tokens < account.call.tokens
        account.tokens += granted
        return granted


def play(kind: Any, policy: Policy, calls: list[Call], sharing: str) -> list[Seen]:
    """The calls share one Retrier "in turn", or "in threads", or "not at all"."""
    budget, seen = Budget(), {}
    shared = kind(budget, *policy)
    # Its settings must not leak into the first.
    kind(Budget(), 77, 77, 77, 77)

    def run(index: int) -> None:
        budget._open(exchange := Exchange(calls[index], policy.attempts))
        seen[index] = exchange.run(kind(budget, *policy) if sharing == "not at all" else shared)

    pool, threads = ThreadPoolExecutor(len(calls)), []
    for index, call in enumerate(calls):
        if call.pause:
            clock.advance(call.pause)
        if sharing == "in threads":
            threads.append(pool.submit(run, index))
        else:
            run(index)
    for thread in threads:
        thread.result()
    return [seen[index] for index in range(len(calls))]


def read_far_from_greenwich(retry_after: Callable[[str], object], values: list[str]) -> list[object]:
    """Reads each header in Sydney, which has summer time, if the platform can change its zone."""
    apply_zone, usual = getattr(time, "tzset", lambda: None), os.environ.get("TZ")
    os.environ["TZ"] = "AEST-10AEDT,M10.1.0,M4.1.0/3"
    apply_zone()
    try:
        return [retry_after(value) for value in values]
    finally:
        del os.environ["TZ"]
        os.environ.update({} if usual is None else {"TZ": usual})
        apply_zone()
