"""The judge's end of the link. Whatever arrives may have been written by the student."""

import socket
from collections.abc import Callable
from typing import Any, NoReturn

from greenlet import getcurrent, greenlet

from grader.lab.failures import NotPassed
from grader.wire.judge_codec import JudgeCodec
from grader.wire.lending import check_request
from grader.wire.link import Link

MAX_MESSAGE_BYTES = 20_000_000
MAX_THREADS = 10_000


class JudgeEnd(Link):
    def __init__(self, channel: socket.socket, common: set[str], give_up: Callable[[bool], NoReturn]) -> None:
        """`common` names the lesson's modules that the player has too.

        `give_up` is called when the link is of no more use, with whether the player had said something garbled.
        """
        super().__init__(channel)
        self.codec = self.rules = JudgeCodec(self.ask, common)
        self._give_up = give_up
        # Several of the player's threads may be inside a check's functions at once, so each has a stack here.
        self._stacks = {0: getcurrent()}

    def receive(self) -> list[Any]:
        try:
            thread, *message = self.read_message(MAX_MESSAGE_BYTES)
            if (message[0], len(message)) not in (("ask", 4), ("return", 3), ("raise", 3)):
                raise ValueError
            if thread not in self._stacks and len(self._stacks) < MAX_THREADS:
                self._stacks[thread] = greenlet(self._serve_thread, self._stacks[0])
            stack = self._stacks[thread]
        except (OSError, EOFError):
            self._give_up(False)
        except Exception:
            self._give_up(True)
        ours: list[Any] = message if stack is getcurrent() else stack.switch(message)
        return ours

    def _serve_thread(self, message: list[Any]) -> NoReturn:
        while message[0] == "ask":
            self.serve(*message[1:])
            message = self.receive()
        self._give_up(True)

    def send(self, *message: Any) -> None:
        try:
            super().send(*message)
        except OSError:
            self._give_up(False)

    def read_reply(self, kind: str, value: Any, changes: Any) -> tuple[Any, dict[int, Any]]:
        try:
            return super().read_reply(kind, value, changes)
        except Exception:
            self._give_up(True)

    def read_request(self, encoded: list[Any], encoded_keywords: Any) -> tuple[list[Any], dict[str, Any]]:
        try:
            (target, *args), keywords = super().read_request(encoded, encoded_keywords)
            return [target, *args], dict(keywords)
        except Exception:
            self._give_up(True)

    def perform(self, operation: str, target: Any, args: list[Any], keywords: dict[str, Any]) -> Any:
        check_request(operation, target, args, self.codec.has_lent)
        try:
            return super().perform(operation, target, args, keywords)
        except NotPassed as verdict:
            self.rules.awaited.append(verdict)
            raise
