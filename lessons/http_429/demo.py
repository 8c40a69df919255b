"""A client that obeys Retry-After, its neighbour behind the same proxy, and a client that lies."""

import time
from collections.abc import Callable
from wsgiref.types import StartResponse, WSGIEnvironment
from wsgiref.util import setup_testing_defaults

from http_429 import RateLimitMiddleware

ANN, BOB, EVE, PROXY = "192.0.2.1", "192.0.2.2", "192.0.2.3", "10.0.0.1"
served = 0


def app(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
    global served
    served += 1
    start_response("200 OK", [("Content-Type", "text/plain")])
    return [b"Hello"]


def get(peer: str, forwarded: str) -> str:
    """Plays the server for one request. Returns the status code, and a denial's Retry-After."""
    environ = {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": forwarded}
    setup_testing_defaults(environ)
    answer = "nothing"

    def start_response(status: str, headers: list[tuple[str, str]], exc_info: object = None) -> Callable[..., None]:
        nonlocal answer
        answer = status[:3]
        if answer == "429":
            answer += "".join(f" (Retry-After: {v.strip()})" for k, v in headers if k.lower() == "retry-after")
        return lambda chunk: None

    list(site(environ, start_response))
    return answer


def show(story: str, *answers: str) -> None:
    print(f"  {story:<32}", *answers)


site = RateLimitMiddleware(app, 2, 0.25, (PROXY,))
print("2 requests at once, then one every 4 s")
print("\nAnn and Bob come through the same proxy")
show("Ann asks twice", get(PROXY, ANN), get(PROXY, ANN))
time.sleep(1.75)
show("1.75 s later, Ann asks again", get(PROXY, ANN))
show("Bob asks", get(PROXY, BOB))
time.sleep(3)
show("Ann waits 3 s, as she was told", get(PROXY, ANN))

print("\nEve makes up a new address for each request")
time.sleep(0.25)
show("twice, directly", get(EVE, "198.51.100.1"), get(EVE, "198.51.100.2"))
time.sleep(0.5)
show("0.5 s later, directly", get(EVE, "198.51.100.3"))
show("then through the proxy", get(PROXY, f"198.51.100.4, {EVE}"))
print(f"\nThe app saw {served} of the 9 requests.")
