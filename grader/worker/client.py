"""`grade`'s end of the line to a keeper."""

import os
import socket
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Self, TypeVar

import msgspec

from grader.errors import GradeError
from grader.worker.process import KeeperProcess
from grader.worker.protocol import CheckJob, Outcome, ScriptJob

MAX_REPLY_BYTES = 50_000_000
Item = TypeVar("Item")
Done = TypeVar("Done")


class Worker:
    """Starts its keeper on first use, and keeps it warm until closed."""

    def __init__(self, started: KeeperProcess | None = None, sandbox: Sequence[str] = ()) -> None:
        self._sandbox = sandbox
        self._pid: int | None = None
        if started:
            self._connect(started)

    def _connect(self, process: KeeperProcess) -> None:
        self._pid = process.pid
        self._socket = socket.socket(fileno=process.channel.detach())
        self._replies = self._socket.makefile("rb")

    def run(self, job: CheckJob | ScriptJob, meanwhile: Callable[[], object] = lambda: None) -> Outcome:
        if self._pid is None:
            self._connect(KeeperProcess(self._sandbox))
        try:
            self._socket.sendall(msgspec.json.encode(job) + b"\n")
            meanwhile()
            outcome = msgspec.json.decode(self._replies.readline(MAX_REPLY_BYTES), type=Outcome)
        except (OSError, msgspec.DecodeError):
            self.close()
            raise GradeError("The grader's worker process ended unexpectedly. Try again.") from None
        except BaseException:
            self.close()
            raise
        if outcome.fault:
            raise GradeError(outcome.fault)
        return outcome

    def hang_up(self) -> None:
        """Makes the keeper end everything that it started. Any thread may call this."""
        if self._pid is not None:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        if self._pid is not None:
            self.hang_up()
            pid, self._pid = self._pid, None
            self._replies.close()
            self._socket.close()
            os.waitpid(pid, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def in_parallel(work: Callable[[Worker, Item], Done], items: Iterable[Item], jobs: int | None = None) -> Iterator[Done]:
    """Yields the results in order. Each thread has a worker of its own."""
    from concurrent.futures import ThreadPoolExecutor

    own = threading.local()
    workers: list[Worker] = []

    def start() -> None:
        own.worker = Worker()
        workers.append(own.worker)

    pool = ThreadPoolExecutor(jobs or min(os.cpu_count() or 1, 8), initializer=start)
    try:
        yield from pool.map(lambda item: work(own.worker, item), items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        with ExitStack() as closing:
            for worker in workers:
                worker.hang_up()
                closing.push(worker)
            pool.shutdown()
