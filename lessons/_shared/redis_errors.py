"""What a Redis client may raise: the errors of redis-py and of the network, and some made to mislead."""

import concurrent.futures
import http.client
import queue
import socket
import urllib.error
from contextlib import suppress
from importlib import import_module

import redis
from redis import exceptions, sentinel

from lessons._shared.errors import BUILT_IN_ERRORS, TEXT_ERRORS


class Tagged:
    pass


class ReadTimeout(Tagged, redis.TimeoutError):
    """The outage is not its first parent."""


class LostMidReply(redis.ResponseError, ValueError, redis.ConnectionError):
    """It is an outage, whatever else it is."""


class BareOutage(redis.ConnectionError):
    """It has no message, and is falsy, like an exception that holds an empty list of others."""

    def __init__(self, *_: object) -> None:
        super().__init__()

    def __len__(self) -> int:
        return 0


def _descendant(ancestor: type[Exception], generations: int) -> type[Exception]:
    for _ in range(generations):
        ancestor = type("Between", (ancestor,), {"__module__": __name__})
    return ancestor


class DistantTimeout(_descendant(redis.TimeoutError, 70)):
    pass


class DistantDisconnect(_descendant(redis.ConnectionError, 70)):
    pass


class PoolConnectionError(redis.RedisError):
    """It is an outage in name only."""


class LockTimeoutError(redis.RedisError, TimeoutError):
    """Its parent is Python's `TimeoutError`, not Redis's."""


def _plain_errors(*modules: object) -> list[type[Exception]]:
    """The exceptions in these modules that can be made from a message alone."""
    found = {}
    for kind in (value for module in modules for value in vars(module).values()):
        if isinstance(kind, type) and issubclass(kind, Exception):
            with suppress(TypeError, ValueError):
                found[kind] = kind("a message")
    return list(found)


def is_outage(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, (redis.ConnectionError, redis.TimeoutError))


# The tasks let each of these be an outage or a bug.
EITHER_WAY = (
    redis.AuthenticationError,
    exceptions.AuthorizationError,
    redis.ReadOnlyError,
    redis.OutOfMemoryError,
    exceptions.ClusterDownError,
    exceptions.MasterDownError,
)
_OF_REDIS = [kind for kind in _plain_errors(exceptions, sentinel) if not issubclass(kind, EITHER_WAY)]
PYTHON_ERRORS = [*BUILT_IN_ERRORS, *_plain_errors(socket, http.client, urllib.error, queue, concurrent.futures)]
PYTHON_ERRORS += TEXT_ERRORS
# A browser's Python has no `ssl`.
with suppress(ImportError):
    PYTHON_ERRORS += _plain_errors(import_module("ssl"))

ALL_OUTAGES = [*filter(is_outage, _OF_REDIS), ReadTimeout, LostMidReply, BareOutage, DistantTimeout, DistantDisconnect]
FALSE_OUTAGES = [
    *(kind for kind in _OF_REDIS if not is_outage(kind)),
    *dict.fromkeys(kind for kind in PYTHON_ERRORS if issubclass(kind, OSError)),
    *(PoolConnectionError, LockTimeoutError),
]
