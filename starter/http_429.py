"""A limiter in front of a web app."""

import math
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


class RateLimitMiddleware:
    def __init__(
        self,
        app: WSGIApplication,
        capacity: int,
        refill_rate: float,
        trusted_proxies: Iterable[str] = (),
    ) -> None:
        # Keep the app and the settings. Each client will need a bucket.
        raise NotImplementedError

    def __call__(
        self,
        environ: WSGIEnvironment,
        start_response: StartResponse,
    ) -> Iterable[bytes]:
        """Pass the request on to the app, or answer it with 429."""
        # 1. Find the client. Start from environ["REMOTE_ADDR"].
        #    environ["HTTP_X_FORWARDED_FOR"] may be missing, or a lie.
        # 2. If its bucket has a token, take it and let the app answer.
        # 3. If not, call start_response with a status and a list of
        #    (name, value) strings, and return a list of bytes.
        raise NotImplementedError
