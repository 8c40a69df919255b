"""Sends a request to a WSGI app by calling it, as a server would."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from wsgiref.types import WSGIApplication
from wsgiref.util import is_hop_by_hop, setup_testing_defaults

from grader.demo import Failure

# What else a server tells an app about a request, with values that it seldom has. `Request.headers` may hold these.
SERVER_VARIABLES = {
    "wsgi.url_scheme": "https",
    "HTTPS": "on",
    "SERVER_PORT": "443",
    "SERVER_NAME": "localhost",
    "SERVER_PROTOCOL": "HTTP/2",
    "SCRIPT_NAME": "/admin",
    "REMOTE_HOST": "localhost",
    "SSL_CLIENT_VERIFY": "SUCCESS",
}


class Request(NamedTuple):
    at: float
    peer: str
    forwarded: str | None = None
    line: str = "GET /"
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes = b""
    port: int | None = None
    on: int = 0  # which of several middlewares gets it
    app_takes: float = 0

    @property
    def all_headers(self) -> dict[str, str]:
        headers = dict(self.headers)
        return headers if self.forwarded is None else {**headers, "X-Forwarded-For": self.forwarded}


@dataclass
class Response:
    status: str = ""
    headers: list[tuple[str, str]] = field(default_factory=list)
    body: bytes = b""

    @property
    def code(self) -> int:
        return int(self.status[:3] or 0)

    def values(self, name: str) -> list[str]:
        return [value.strip() for key, value in self.headers if key.lower() == name.lower()]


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
    # A server gives these without the prefix.
    for key in "CONTENT_TYPE", "REMOTE_USER", "AUTH_TYPE":
        if f"HTTP_{key}" in environ:
            environ[key] = environ.pop(f"HTTP_{key}")
    for key in SERVER_VARIABLES.keys() & request.all_headers:
        environ[key] = environ.pop(f"HTTP_{key.upper()}")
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
        response.status, response.headers = status, list(headers)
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
