"""One end of a conversation in which each side may call the other, and exactly one side runs at a time."""

import math
import os
import socket
from typing import Any

from msgspec import msgpack

from grader.wire.codec import Codec
from grader.wire.proxies import COMPARISONS, COROUTINE_METHODS, SPECIAL_METHODS, contents_of

# A message is its length, in this many bytes, and then MessagePack.
HEADER_BYTES = 4
METHODS = SPECIAL_METHODS | COROUTINE_METHODS | COMPARISONS
# A callee may change these in place, so their contents go back to the caller with its answer.
MUTABLE = (list, dict, set)

# The name of a class or a field may be of a subclass of `str`.
_pack = msgpack.Encoder(enc_hook=str.__str__).encode
_real_pid = os.getpid


class Link:
    codec: Codec

    def __init__(self, channel: socket.socket) -> None:
        # A socket's own `makefile` reads through Python code, which is slow.
        self._channel, self._incoming = channel, open(channel.fileno(), "rb", closefd=False)  # noqa: SIM115
        self._pid = _real_pid()

    def ask(self, operation: str, /, *args: Any, **keywords: Any) -> Any:
        """Has the other side do an operation on `args[0]`, and serves whatever it asks meanwhile."""
        __tracebackhide__ = True
        self.send("ask", operation, self.codec.encode_all(args, 0), self.codec.encode(keywords) if keywords else None)
        value, changes = self.await_reply()
        for index, contents in changes.items():
            if type(args[index]) is type(contents) and type(contents) in MUTABLE:
                args[index].clear()
                (args[index].extend if type(contents) is list else args[index].update)(contents)
        if isinstance(value, _Raised):
            raise value.error
        return value

    def await_reply(self) -> tuple[Any, dict[int, Any]]:
        while True:
            kind, *parts = self.receive()
            if kind != "ask":
                return self.read_reply(kind, *parts)
            self.serve(*parts)

    def read_reply(self, kind: str, value: Any, changes: Any) -> tuple[Any, dict[int, Any]]:
        decoded = self.codec.decode(value)
        return _Raised(decoded) if kind == "raise" else decoded, self.codec.decode(changes) or {}

    def serve(self, operation: str, encoded: list[Any], encoded_keywords: Any) -> None:
        args, keywords = self.read_request(encoded, encoded_keywords)
        before = {index: it.copy() for index, it in enumerate(args) if type(it) in MUTABLE}
        try:
            kind, value = "return", self.codec.encode(self.perform(operation, args[0], args[1:], keywords))
        except BaseException as error:
            kind, value = "raise", self.codec.encode(error)
        changes = {index: args[index] for index, old in before.items() if not _holds_the_same(old, args[index])}
        self.send(kind, value, self.codec.encode(changes) if changes else None)

    def read_request(self, encoded: list[Any], encoded_keywords: Any) -> tuple[list[Any], dict[str, Any]]:
        return self.codec.decode_all(encoded), self.codec.decode(encoded_keywords) or {}

    def perform(self, operation: str, target: Any, args: list[Any], keywords: dict[str, Any]) -> Any:
        if operation == "__call__":
            return target(*args, **keywords)
        if operation == "method":
            return getattr(target, args[0])(*args[1:], **keywords)
        if operation == "__getitem__":
            return target[args[0]]
        if operation in METHODS:
            return getattr(type(target), operation)(target, *args, **keywords)
        return {"get": getattr, "set": setattr, "contents": contents_of}[operation](target, *args)  # type: ignore[operator]

    def send(self, *message: Any) -> None:
        # A copy that the student's code forked has no say.
        if _real_pid() != self._pid:
            os._exit(0)
        body = _pack([self.thread(), *message])
        self._channel.sendall(len(body).to_bytes(HEADER_BYTES) + body)

    def receive(self) -> list[Any]:
        raise NotImplementedError

    def thread(self) -> int:
        """Which of this side's threads is speaking."""
        return 0

    def read_message(self, limit: float = math.inf) -> Any:
        """Raises `EOFError` if the other side has gone."""
        if (size := int.from_bytes(self._incoming.read(HEADER_BYTES))) > limit:
            raise ValueError("the message is too long")
        if not size or len(body := self._incoming.read(size)) < size:
            raise EOFError
        return msgpack.decode(body)


class _Raised:
    def __init__(self, error: BaseException) -> None:
        self.error = error


def _holds_the_same(old: Any, new: Any) -> bool:
    """By identity, so that no `__eq__` of anyone's runs."""
    parts = [[*it, *it.values()] if type(it) is dict else list(it) for it in (old, new)]
    return list(map(id, parts[0])) == list(map(id, parts[1]))
