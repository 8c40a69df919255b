"""Puts scripted limiters behind the student's, and notes what reaches them."""

import errno
import time
from typing import Any, NamedTuple

import redis

from grader.demo import clock

# The checks raise these, and a sandbox gets only the modules that the driver imports.
from lessons._shared import redis_errors  # noqa: F401

# What a limiter does when it is asked: it returns a verdict, or raises an exception of this class.
Reply = bool | type[BaseException]


class Shutdown(BaseException):
    """Like `KeyboardInterrupt`, it is no `Exception`."""


class GroupOfOutages(ExceptionGroup):
    """Its own class is no outage."""

    def __new__(cls, message: str, *_: object) -> "GroupOfOutages":
        return super().__new__(cls, message, [redis.ConnectionError("inside the group")])

    def __init__(self, message: str, *_: object) -> None:
        # Some Pythons crash on the `repr` of a group whose arguments lack its members.
        super().__init__(message, self.exceptions)


class Request(NamedTuple):
    """One call, and what each limiter would do if the call reached it."""

    at: float
    primary: Reply
    # Left out, it is the opposite of the primary's verdict, or True.
    fallback: Reply | None = None
    user: str = "ann"
    primary_takes: float = 0
    fallback_takes: float = 0
    on: int = 0
    # What the primary's exception says, and the class of the one that it is raised from.
    message: str = ""
    cause: type[Exception] | None = None

    def reply_of(self, name: str) -> Reply:
        if name == "primary":
            return self.primary
        return self.primary is not True if self.fallback is None else self.fallback


class Seen(NamedTuple):
    # The limiters that were asked, in order, and each user that they were asked about in place of the caller's.
    asked: tuple[str, ...]
    other_users: tuple[object, ...]
    # What was returned, the class of a scripted exception, or an exception of the student's own.
    answer: object
    slept: float
    # The exception that came out has the class of a scripted one, but is another object.
    is_copy: bool


class Scripted:
    """A limiter that does what the current request says."""

    def __init__(self, name: str, server: "Server") -> None:
        self._name, self._server = name, server

    def try_acquire(self, user: str) -> bool:
        server, request = self._server, self._server.request
        server.asked.append((self._name, user))
        if takes := request.primary_takes if self._name == "primary" else request.fallback_takes:
            time.sleep(takes)
            server.waited += takes
        if isinstance(reply := request.reply_of(self._name), bool):
            return reply
        error = reply(request.message or f"raised by the {self._name}")
        if isinstance(error, OSError) and request.message in errno.errorcode.values():
            error.errno = getattr(errno, request.message)
        link = server.raised = error
        for _ in range(3 if request.cause else 0):
            link.__cause__ = link.__context__ = request.cause("the cause")
            link = link.__cause__
        raise error


class Server:
    """Two limiters, and what has reached them."""

    def __init__(self) -> None:
        self.request, self.waited = Request(0, True), 0.0
        self.asked: list[tuple[str, object]] = []
        self.raised: BaseException | None = None
        self.limiters = Scripted("primary", self), Scripted("fallback", self)

    def call(self, limiter: Any, request: Request) -> Seen:
        self.request, self.waited, began, is_copy = request, 0.0, clock.now, False
        try:
            answer = limiter.try_acquire(request.user)
        except (Exception, Shutdown) as error:
            answer = type(error) if type(error) in (request.primary, request.fallback) else error
            is_copy = error is not self.raised
        asked, self.asked = self.asked, []
        others = tuple(user for _, user in asked if user != request.user)
        return Seen(tuple(name for name, _ in asked), others, answer, clock.now - began - self.waited, is_copy)


def play(kind: Any, cooldowns: list[float], requests: list[Request]) -> list[Seen]:
    """Makes an object for each cooldown, and plays the requests, up to any exception of the student's own."""
    # Objects with equal cooldowns are given the very same limiters.
    servers, seen = {cooldown: Server() for cooldown in cooldowns}, []
    objects = [kind(*servers[cooldown].limiters, cooldown) for cooldown in cooldowns]
    for request in requests:
        clock.advance_to(request.at)
        seen.append(servers[cooldowns[request.on]].call(objects[request.on], request))
        if isinstance(seen[-1].answer, Exception):
            break
    return seen
