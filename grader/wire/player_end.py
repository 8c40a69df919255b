"""The player's end of the link. It trusts the judge."""

import os
import pkgutil
import socket
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from greenlet import getcurrent

from grader.lab import explain
from grader.wire import plain
from grader.wire.codec import Codec
from grader.wire.link import Link


class _PlayerCodec(Codec):
    def is_common(self, module: str) -> bool:
        return module.partition(".")[0] in ("redis", "grader", "lessons", *sys.stdlib_module_names)

    def resolve(self, name: str) -> Any:
        return plain.find(name) or pkgutil.resolve_name(name)

    def encode_special(self, value: Any, depth: int) -> Any:
        is_plain_type = isinstance(value, type) and plain.name_of(value) in plain.BASIC | plain.COPIED.keys()
        return ["name", plain.name_of(value)] if is_plain_type else None

    def explain(self, error: BaseException) -> explain.Explanation:
        return explain.explained(error)


class PlayerEnd(Link):
    def __init__(self, channel: socket.socket) -> None:
        super().__init__(channel)
        self.codec = _PlayerCodec(self.ask)
        self._main = getcurrent()

    def offer(self, entry: Callable[..., object]) -> NoReturn:
        """Hands the judge a function to start with, and serves it until it hangs up."""
        self.send("return", self.codec.encode(entry), None)
        while True:
            self.await_reply()

    def receive(self) -> list[Any]:
        try:
            message: list[Any] = self.read_message()
        except EOFError:
            os._exit(0)
        return message[1:]

    def thread(self) -> int:
        return 0 if getcurrent() is self._main else id(getcurrent())
