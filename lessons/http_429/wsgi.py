"""Two ways to send a request to a WSGI app: by calling it as a server would, and over a real connection."""

import io
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from typing import Any
from wsgiref.types import WSGIApplication
from wsgiref.util import is_hop_by_hop, setup_testing_defaults

from grader.checks import Failure, Undecided
from lessons.http_429.server import HOST, Handler, LoopbackServer


@dataclass(frozen=True)
class Request:
    at: float
    peer: str
    forwarded: str | None = None
    line: str = "GET /"
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    port: int | None = None
    on: int = 0  # which of several middlewares gets it

    @property
    def all_headers(self) -> dict[str, str]:
        return self.headers if self.forwarded is None else {**self.headers, "X-Forwarded-For": self.forwarded}


@dataclass
class Response:
    code: int = 0
    headers: list[tuple[str, str]] = field(default_factory=list)
    body: bytes = b""

    def values(self, name: str) -> list[str]:
        return [value.strip() for key, value in self.headers if key.lower() == name.lower()]


Send = Callable[[WSGIApplication, Request], Response]


def require(holds: object, rule: str, got: object = ...) -> None:
    """Fails with a rule of WSGI. The rule alone is the symptom, since the wording of a response is free."""
    if not holds:
        raise Failure(rule if got is ... else f"{rule} Yours is `{got!r:.70}`.", symptom=rule)


def environ_of(request: Request) -> dict[str, Any]:
    method, target = request.line.split()
    path, _, query = target.partition("?")
    environ = {
        "REQUEST_METHOD": method,
        "SCRIPT_NAME": "",
        "PATH_INFO": path,
        "QUERY_STRING": query,
        "CONTENT_LENGTH": str(len(request.body)),
        "REMOTE_ADDR": request.peer,
        "REMOTE_PORT": str(request.port or 50_000),
        "wsgi.input": io.BytesIO(request.body),
        **{"HTTP_" + name.upper().replace("-", "_"): value for name, value in request.all_headers.items()},
    }
    setup_testing_defaults(environ)
    return environ


def check_head(status: Any, headers: Any) -> None:
    valid = isinstance(status, str) and re.fullmatch(r"[1-5][0-9][0-9] .*", status)
    require(valid, 'A status is a string with a number, a space and a reason, such as `"200 OK"`.', status)
    pairs = isinstance(headers, list) and all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in headers)
    require(pairs, "The headers must be a list of `(name, value)` pairs.", headers)
    for name, value in headers:
        strings = isinstance(name, str) and isinstance(value, str)
        require(strings, "A header's name and value must both be strings.", (name, value))
        require(not is_hop_by_hop(name), f"WSGI leaves the `{name}` header to the server. An app may not send it.")


def call_directly(app: WSGIApplication, request: Request) -> Response:
    """Plays the server's side of WSGI, and explains what a real server would reject."""
    response = Response()

    def write(chunk: bytes) -> None:
        require(isinstance(chunk, bytes), 'Each piece of the body must be `bytes`, such as `b"text"`.', chunk)
        require(response.code or not chunk, "Call `start_response` before you send the body.")
        response.body += chunk

    def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Callable[[bytes], None]:
        if exc_info and response.body:
            raise exc_info[1]
        require(exc_info or not response.code, "`start_response` was called twice for one request, with no `exc_info`.")
        check_head(status, headers)
        response.code, response.headers = int(status[:3]), list(headers)
        return write

    body: Any = app(environ_of(request), start_response)
    iterable = hasattr(body, "__iter__") or hasattr(body, "__getitem__")
    require(iterable and not isinstance(body, str | bytes), "The result of a WSGI app is a list of `bytes`.", body)
    try:
        for chunk in body:
            write(chunk)
    finally:
        if hasattr(body, "close"):
            body.close()
    require(response.code, "Your middleware answered a request without calling `start_response`.")
    for length in response.values("Content-Length"):
        size = len(response.body)
        require(length == str(size), f"`Content-Length` must be the size of the body, {size} bytes.", length)
    return response


def call_over_loopback(app: WSGIApplication, request: Request) -> Response:
    """Sends, serves and reads in turn. The system buffers both messages, so one thread is enough."""
    log = io.StringIO()

    class QuietHandler(Handler):
        def get_stderr(self) -> io.StringIO:
            return log

        def log_message(self, format: str, *args: object) -> None:
            pass

    try:
        server = LoopbackServer(app, QuietHandler)
    except OSError as error:
        raise Undecided(f"This check needs to listen on {HOST}, and cannot: {error}") from error
    with server, closing(HTTPConnection(HOST, server.server_port, timeout=Handler.timeout)) as client:
        method, target = request.line.split()
        try:
            client.request(method, target, headers=request.all_headers)
        except OSError as error:
            raise Undecided(f"This check needs to connect to {HOST}, and cannot: {error}") from error
        server.handle_request()
        try:
            reply = client.getresponse()
            response = Response(reply.status, reply.getheaders(), reply.read())
        except (HTTPException, OSError) as error:
            raise Failure(f"A real HTTP client could not read your response: `{error!r}`", symptom="garbled") from error
    # The server turns an exception into a 500, and logs the traceback.
    if response.code == 500 and log.getvalue():
        raise Failure(f"A real server answered 500, because of `{log.getvalue().splitlines()[-1]}`", symptom=500)
    return response
