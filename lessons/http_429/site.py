"""Judges timed requests by the reference, and shows the fewest that lead to a wrong answer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple

from grader.checks import Failure, Table, shrink, timeline
from lessons._shared.traffic import GRID
from lessons.http_429.driver import Seen
from lessons.http_429.wsgi import Request

# Within this many seconds of an edge, right code may round either way.
SLACK = 0.004
# What a float that holds the time of day may lose on each token.
ROUNDING = 5e-7
OK = 0  # in place of a Retry-After


class Settings(NamedTuple):
    capacity: int
    rate: float
    proxies: Sequence[str] = ()
    # Who the client is when every entry is trusted: the task allows the leftmost entry, and the peer.
    leftmost: bool = False

    @property
    def arguments(self) -> tuple[object, ...]:
        return self[:3] if self.proxies else self[:2]

    def client_of(self, request: Request) -> str:
        route = [*filter(None, map(str.strip, (request.forwarded or "").split(","))), request.peer]
        strangers = [address for address in route if address not in self.proxies]
        return strangers[-1] if strangers else route[0] if self.leftmost else request.peer

    def __str__(self) -> str:
        proxies = f", {short(str(self.proxies))}" if self.proxies else ""
        return f"RateLimitMiddleware(app, {self.capacity}, {self.rate:.6g}{proxies})"


class Buckets:
    """The reference. It charges for each request that got through, so an early one is paid for by the next."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        # For each client: its tokens, and when they were counted.
        self.counts: dict[str, tuple[float, float]] = {}
        self.is_exact = math.log2(settings.rate).is_integer()

    def ask(self, request: Request, got_through: bool | None = None) -> tuple[float, list[str]]:
        """The seconds until the request's token is due, and every answer that is right, the best first."""
        capacity, rate, *_ = self.settings
        client = self.settings.client_of(request)
        tokens, then = self.counts.get(client, (capacity, request.at))
        tokens += (request.at - then) * rate
        wait = (1 - tokens) / rate
        self.is_exact &= request.at % GRID == 0
        # At a high rate, 4 ms are many tokens. So less than one is forgiven, beside what floats must lose.
        slack = 0 if self.is_exact or client not in self.counts else min(SLACK, 0.5 / rate + capacity * ROUNDING)
        if wait <= 0 if got_through is None else got_through:
            self.counts[client] = min(tokens, capacity) - 1, request.at
        errors = [0] if self.is_exact else [0, -SLACK, SLACK]
        denials = [f"429, retry {math.ceil(max(wait + error, 0))}" for error in errors] if wait > -slack else []
        passes = ["200"] if wait <= slack else []
        return wait, passes + denials if wait <= 0 else denials + passes


class Wrong(NamedTuple):
    """The last of these requests got a wrong answer."""

    requests: Sequence[Request]
    answers: list[str]
    right: str
    wait: float


@dataclass
class Site:
    restart_student: Callable[[], ModuleType]
    driver: ModuleType
    over_loopback: bool = False

    def example(self, settings: Settings | list[Settings], requests: Sequence[Request], stated: Sequence[int]) -> None:
        """`stated` has `OK` or the Retry-After for each request."""
        several = settings if isinstance(settings, list) else [settings]
        references = [Buckets(each) for each in several]
        if list(stated) != [math.ceil(max(references[request.on].ask(request)[0], 0)) for request in requests]:
            raise ValueError(f"The reference contradicts {stated} for {several}")
        self.traffic(several, requests)

    def traffic(self, settings: Settings | list[Settings], requests: Sequence[Request]) -> None:
        several = settings if isinstance(settings, list) else [settings]
        if wrong := self.first_wrong(several, requests):
            last = wrong.requests[-1]
            symptom = str(several), len(wrong.answers), last.at, last.peer, short(last.forwarded), wrong.answers[-1]
            fewest = shrink(wrong.requests, lambda fewer: self.first_wrong(several, fewer))
            fewest = self._fewest_headers(several, list(fewest))
            raise Failure(*evidence(several, self.first_wrong(several, fewest) or wrong), symptom=symptom)

    def _fewest_headers(self, settings: list[Settings], requests: list[Request]) -> list[Request]:
        for at, request in enumerate(requests):
            for header in request.headers:
                fewer = requests[at]._replace(headers=tuple(it for it in requests[at].headers if it != header))
                if self.first_wrong(settings, trial := [*requests[:at], fewer, *requests[at + 1 :]]):
                    requests = trial
        return requests

    def first_wrong(self, settings: list[Settings], requests: Sequence[Request]) -> Wrong | None:
        # The module is as it is right after its import, so state on the class fails only its own check.
        kind, arguments = self.restart_student().RateLimitMiddleware, [each.arguments for each in settings]
        transcript = self.driver.play(kind, arguments, list(requests), self.over_loopback)
        references, answers = [Buckets(each) for each in settings], []
        for request, seen in zip(requests, transcript, strict=True):
            answers.append(summary(request, seen))
            wait, right = references[request.on].ask(request, answers[-1] == "200")
            if answers[-1] not in right:
                return Wrong(requests[: len(answers)], answers, right[0], wait)
        return None


def summary(request: Request, seen: Seen) -> str:
    """A response as the reference writes it, with anything else that is wrong with it."""
    code, runs = seen.code, seen.times_app_ran
    if seen.slept:
        return "sleeps"
    if code != 429:
        return str(code) if runs == (code == 200) else f"{code}, app ran {runs}x"
    if runs:
        return "429, app ran"
    if not seen.has_body and not request.line.startswith("HEAD "):
        return "429, no body"
    return "429, no Retry-After" if seen.retry_after is None else f"429, retry {short(seen.retry_after)}"


def short(text: str | None) -> str | None:
    return f"{text[:24]}... ({len(text):,} characters) ...{text[-24:]}" if text and len(text) > 72 else text


def evidence(settings: list[Settings], wrong: Wrong) -> list[Table | str]:
    requests, answers, right, wait = wrong
    is_plain = all(request.line == "GET /" and not request.headers for request in requests)
    rows = [
        {
            "to": "AB"[request.on] if len(settings) > 1 else "",
            "at": f"{request.at:.12g} s",
            "peer": f"{request.peer} port {request.port}" if request.port else request.peer,
            "X-Forwarded-For": "" if request.forwarded is None else f'"{short(request.forwarded)}"',
            "request": ""
            if is_plain
            else ", ".join([short(request.line), *(short(": ".join(it)) for it in request.headers)]),
            "app takes": f"{request.app_takes:g} s" if request.app_takes else "",
            "expected": expected,
            "yours": answer,
        }
        for request, expected, answer in zip(requests, [*answers[:-1], right], answers, strict=True)
    ]
    caption = str(settings[0]) if len(settings) == 1 else f"A = {settings[0]}, B = {settings[1]}"
    last, parts = requests[-1], [timeline(caption, rows)]
    if settings[last.on].proxies or last.forwarded:
        parts.append(f"The last request is from {short(settings[last.on].client_of(last))}.")
    if wait > 0:
        parts.append(f"That client's next token is {wait:.9g} s away.")
    return parts
