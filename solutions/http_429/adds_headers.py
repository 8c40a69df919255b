"""A locked dataclass in exact fractions. It wraps `start_response` to add a header, and denies in JSON."""

import json
import math
import threading
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


@dataclass
class RateLimitMiddleware:
    app: WSGIApplication
    capacity: int
    refill_rate: float
    trusted_proxies: Collection[str] = ()

    def __post_init__(self) -> None:
        if self.capacity < 1 or self.refill_rate <= 0:
            raise ValueError("capacity and refill_rate must be positive")
        self.lock = threading.Lock()
        self.buckets: dict[str, tuple[Fraction, Fraction]] = {}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        client = environ["REMOTE_ADDR"]
        if client in self.trusted_proxies and "HTTP_X_FORWARDED_FOR" in environ:
            entries = filter(None, map(str.strip, environ["HTTP_X_FORWARDED_FOR"].split(",")))
            client = [client, *(entry for entry in entries if entry not in self.trusted_proxies)][-1]
        rate = Fraction(self.refill_rate)
        with self.lock:
            now = Fraction(time.time_ns(), 10**9)
            tokens, then = self.buckets.get(client, (Fraction(self.capacity), now))
            left = min(Fraction(self.capacity), tokens + (now - then) * rate) - 1
            if left >= 0:
                self.buckets[client] = left, now

        def respond(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Callable[[bytes], object]:
            remaining = "X-RateLimit-Remaining", str(max(int(left), 0))
            return start_response(status, [*headers, remaining], exc_info)

        if left >= 0:
            return self.app(environ, respond)
        body = json.dumps({"error": "too many requests"}).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(body)}
        headers["RETRY-AFTER"] = math.ceil(-left / rate)
        respond("429 TOO MANY REQUESTS", [(name, str(value)) for name, value in headers.items()])
        return (body,)
