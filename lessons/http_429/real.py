"""Serves the student's middleware on loopback until Ctrl-C."""

from contextlib import suppress
from wsgiref.types import StartResponse, WSGIEnvironment

from http_429 import RateLimitMiddleware

from lessons.http_429.server import HOST, LoopbackServer

GUIDE = """\
Serving on {url} for this machine only.
Each client gets 3 requests at once, then one every 5 s.
Try these in another terminal. Ctrl-C stops the server.

Four requests in a row. The last one is denied:
  curl -i "{url}[1-4]"

A client that obeys Retry-After:
  curl --retry 1 "{url}[1-4]"

{host} is a trusted proxy here, so curl can speak for another client:
  curl -i -H "X-Forwarded-For: 192.0.2.1" {url}

That client makes up addresses on the left, and gains nothing:
  curl -H "X-Forwarded-For: made-up, 192.0.2.1" "{url}[1-4]"
"""


def hello(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
    start_response("200 OK", [("Content-Type", "text/plain")])
    return [b"Hello from the app.\n"]


with LoopbackServer(RateLimitMiddleware(hello, 3, 0.2, (HOST,))) as server, suppress(KeyboardInterrupt):
    print(GUIDE.format(host=HOST, url=f"http://{HOST}:{server.server_port}/"), flush=True)
    server.serve_forever()
