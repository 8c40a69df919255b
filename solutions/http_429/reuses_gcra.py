"""One `Gcra` of {{lesson:gcra}} for each client. A denial sends its body through WSGI's `write`."""

from collections import defaultdict
from collections.abc import Iterable
from math import ceil
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from gcra import Gcra


class RateLimitMiddleware:
    def __init__(self, app: WSGIApplication, capacity: int, rate: float, trusted: Iterable[str] = ()) -> None:
        self.app, self.trusted = app, list(trusted)
        self.limiters: dict[str, Gcra] = defaultdict(lambda: Gcra(capacity, rate))

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        peer = environ["REMOTE_ADDR"]
        hops = [peer, *map(str.strip, environ.get("HTTP_X_FORWARDED_FOR", "").split(",")[::-1])]
        client = next((hop for hop in hops if hop and hop not in self.trusted), peer)
        decision = self.limiters[client].check()
        if decision.allowed:
            return self.app(environ, start_response)
        write = start_response("429 Too Many Requests", [("Retry-After", f"{ceil(decision.retry_after)}")])
        write(b"Try again later.")
        return []
