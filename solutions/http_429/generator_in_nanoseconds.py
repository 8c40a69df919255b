"""A generator with one integer timestamp a client, a lower-case header name and its own reason phrase."""

import time
from collections.abc import Iterable, Iterator
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

SECOND = 10**9


class RateLimitMiddleware:
    __slots__ = ("app", "full_at", "interval", "proxies", "tolerance")

    def __init__(self, app: WSGIApplication, burst: int, rate: float, proxies: Iterable[str] = ()) -> None:
        self.app, self.proxies = app, frozenset(proxies)
        self.interval = int(SECOND / rate)
        self.tolerance = (burst - 1) * self.interval
        self.full_at: dict[str, int] = {}

    def __call__(self, env: WSGIEnvironment, respond: StartResponse) -> Iterator[bytes]:
        chain = [*filter(None, map(str.strip, env.get("HTTP_X_FORWARDED_FOR", "").split(","))), env["REMOTE_ADDR"]]
        while chain and chain[-1] in self.proxies:
            chain.pop()
        client = chain[-1] if chain else env["REMOTE_ADDR"]
        now = time.monotonic_ns()
        full_at = max(self.full_at.get(client, now), now)
        early = full_at - self.tolerance - now
        if early > 0:
            respond("429 Slow Down", [("retry-after", str(-(-early // SECOND)))], None)
            yield b""
            yield b"slow down"
            return
        self.full_at[client] = full_at + self.interval
        body = self.app(env, respond)
        try:
            for chunk in body:
                yield chunk
        finally:
            if hasattr(body, "close"):
                body.close()
