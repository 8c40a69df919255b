"""Stands the student's middleware in front of some apps, sends it requests, and notes what comes back."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from grader.demo import Failure, clock

# The checks raise these, and a sandbox gets only the modules that the driver imports.
from lessons._shared import errors  # noqa: F401
from lessons.http_429.wsgi import Request, Response, call_directly, environ_of

FIRST_ADDRESS = int.from_bytes(bytes([198, 18, 0, 1]))
# So many pieces of a body stand for a stream with no end.
ENDLESS = 10_000
HEADERS = [("Content-Type", "text/csv"), ("Set-Cookie", "a=1"), ("Set-Cookie", "b=2"), ("Retry-After", "120")]


class Seen(NamedTuple):
    code: int
    retry_after: str | None
    has_body: bool
    times_app_ran: int
    slept: bool


def play(kind: Any, settings: list[tuple], requests: list[Request], over_loopback: bool = False) -> list[Seen]:
    """Makes a middleware with each of the settings, all in front of an app that answers 200."""
    send, seen, runs = call_directly, [], 0
    if over_loopback:
        # A browser has no sockets, and must still be able to import this module.
        from lessons.http_429.server import call_over_loopback as send

    def app(environ, start_response):
        nonlocal runs
        runs += 1
        clock.advance(request.app_takes)
        start_response("200 OK", [("Content-Type", "text/plain")])
        return [b"Hello"]

    middlewares = [kind(app, *each) for each in settings]
    for request in requests:
        clock.advance_to(request.at)
        runs, before = 0, clock.now
        response = send(middlewares[request.on], request)
        slept = clock.now - before > runs * request.app_takes + 1e-7
        values = response.values("Retry-After")
        seen.append(Seen(response.code, " ".join(values) if values else None, bool(response.body), runs, slept))
    return seen


class NamedClients:
    """Makes a middleware look like a limiter, for the library's search. Each name stands for an address of its own."""

    def __init__(self, middleware: Any) -> None:
        self._middleware = middleware
        self._environ = environ_of(Request(0, ""))
        self._addresses: dict[str, str] = {}

    def lets_in(self, client: str) -> bool:
        if client not in self._addresses:
            self._addresses[client] = ".".join(map(str, (FIRST_ADDRESS + len(self._addresses)).to_bytes(4)))
        statuses = []

        def start_response(status, headers, exc_info=None):
            statuses.append(status)
            return len

        list(self._middleware({**self._environ, "REMOTE_ADDR": self._addresses[client]}, start_response))
        return statuses[-1] == "200 OK"


def with_named_clients(kind: Any, capacity: int, rate: float) -> Any:
    """`kind` may also be the reference, which is no WSGI app and answers by name already."""

    def app(environ, start_response):
        start_response("200 OK", [])
        return [b"Hello"]

    made = kind(app, capacity, rate)
    return NamedClients(made) if callable(made) else made


def echoes_the_request(environ, start_response):
    start_response("201 Created", list(HEADERS))
    keys = "REQUEST_METHOD", "PATH_INFO", "QUERY_STRING", "HTTP_ACCEPT"
    return [*(f"{environ.get(key)} ".encode() for key in keys), environ["wsgi.input"].read(4)]


def is_a_generator(environ, start_response):
    start_response("404 Not Found", list(HEADERS))
    yield from (b"not ", b"", b"here")


def reports_an_error_with_exc_info(environ, start_response):
    start_response("200 OK", [("Content-Type", "text/html")])
    try:
        raise LookupError
    except LookupError:
        start_response("500 Internal Server Error", list(HEADERS), sys.exc_info())
    return [b"sorry"]


def uses_the_result_of_start_response(environ, start_response):
    write = start_response("200 OK", list(HEADERS))
    if not callable(write):
        raise Failure("Your wrapper of `start_response` must return what the real one returns.")
    write(b"written")
    return []


def sends_a_large_response(environ, start_response):
    headers = [*((f"X-Part-{number % 70}", f"{number}") for number in range(140)), ("X-Long", "\xe9, " * 9000 + "end")]
    start_response("206 Partial Content", headers)
    return [*[b"x"] * 1100, bytes(2**20), b"end"]


def has_no_headers_and_no_body(environ, start_response):
    start_response("304 Not Modified", [])
    return ()


def has_a_limit_of_its_own(environ, start_response):
    start_response("429 Come Back Tomorrow", list(HEADERS))
    return [b"\xff\x00 is not text"]


def two_responses(kind: Any, app: Any, request: Request) -> list[Response]:
    """What two requests at one instant get from a middleware with a capacity of 1."""
    middleware = kind(app, 1, 1)
    return [call_directly(middleware, request) for _ in range(2)]


def two_responses_with(kind: Any, headers: list[tuple[str, str]], request: Request) -> list[Response]:
    def app(environ, start_response):
        start_response("200 OK", list(headers))
        return [b"Hello"]

    return two_responses(kind, app, request)


class Closable:
    """A body that must be closed, as a file must."""

    made, closed = 0, False

    def close(self) -> None:
        self.closed = True


class Stream(Closable):
    def __iter__(self) -> Iterator[bytes]:
        while self.made < ENDLESS:
            self.made += 1
            yield b"data: tick\n\n"


class OwnIterator(Closable):
    def __iter__(self) -> "OwnIterator":
        return self

    def __next__(self) -> bytes:
        if self.made == ENDLESS:
            raise StopIteration
        self.made += 1
        return b"data: tick\n\n"


class ClosableList(Closable, list):
    pass


class ClosableTuple(Closable, tuple):
    pass


GENERATOR = "a generator with no end"
BODIES: dict[str, Callable[[], Any]] = {
    "an iterator with no end": OwnIterator,
    "an iterable with no end": Stream,
    "a list of two pieces": lambda: ClosableList([b"one", b"two"]),
    "a list of one piece": lambda: ClosableList([b"one"]),
    "an empty list": ClosableList,
    "a tuple": lambda: ClosableTuple([b"one", b"two"]),
    GENERATOR: Stream,
}


def body_left_early(kind: Any, request: Request, name: str, status: str) -> tuple[int, bool]:
    """The client leaves after the first piece. Returns how many pieces the app made, and whether it was told."""
    original = BODIES[name]()
    given = iter(original) if name == GENERATOR else original

    def app(environ, start_response):
        start_response(status, [("Content-Type", "text/plain")])
        return given

    body = kind(app, 1, 1)(environ_of(request), lambda status, headers, exc_info=None: len)
    next(filter(None, body), None)
    if hasattr(body, "close"):
        body.close()
    return original.made, given.gi_frame is None if name == GENERATOR else original.closed


class AppError(Exception):
    pass


def times_reached(kind: Any, request: Request, status: str | None, error: type[Exception] | None, capacity: int) -> int:
    """How many of `capacity + 1` requests at one instant pass. The app starts a response if it has a `status`."""
    reached = 0

    def body():
        yield b"half"
        raise error("raised by the app")

    def app(environ, start_response):
        nonlocal reached
        reached += 1
        if status is None:
            raise error("raised by the app")
        start_response(status, [])
        return body() if error else []

    middleware = kind(app, capacity, 1)
    for _ in range(capacity + 1):
        with suppress(error or ()):
            call_directly(middleware, request)
    return reached
