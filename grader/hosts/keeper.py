"""`grade`'s end of the line to a keeper."""

import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle
from typing import Self, TypeVar

import msgspec
from msgspec.structs import replace

from grader.errors import GradeError
from grader.hosts.launch import KeeperProcess
from grader.protocol import AnyJob, Outcome, Sandbox, from_line, to_line

QUIET_SECONDS = 1
MAX_REPLY_BYTES = 50_000_000
Item = TypeVar("Item")
Done = TypeVar("Done")


class Cancelled(BaseException):
    """The command is ending, so this thread's work must stop and record nothing."""


class Keeper:
    """Starts its keeper on first use, and keeps it warm until closed."""

    def __init__(self, started: KeeperProcess | None = None) -> None:
        self._pid: int | None = None
        self._cancelled = False
        self._sandbox: Sandbox | None = None
        self._on_progress: Callable[[int], object] = lambda runs: None
        if started:
            self._connect(started)

    def _connect(self, process: KeeperProcess) -> None:
        self._pid = process.pid
        self._socket = socket.socket(fileno=process.channel.detach())
        self._replies = self._socket.makefile("rb")

    def run(self, job: AnyJob, meanwhile: Callable[[], object] = lambda: None) -> Outcome:
        if self._sandbox:
            # Only checks can be confined, so any other job raises here.
            job = replace(job, sandbox=self._sandbox)
        if self._pid is None:
            self._connect(KeeperProcess())
        try:
            if self._cancelled:
                raise Cancelled
            self._socket.sendall(to_line(job))
            meanwhile()
            while (line := self._replies.readline(MAX_REPLY_BYTES))[:1].isdigit():
                self._on_progress(int(line))
            outcome: Outcome = from_line(line, Outcome)
        except (OSError, ValueError, msgspec.DecodeError):
            self.close()
            if self._cancelled:
                raise Cancelled from None
            raise GradeError("The grader's keeper process ended unexpectedly. Try again.") from None
        except BaseException:
            self.close()
            raise
        if outcome.fault:
            raise GradeError(outcome.fault)
        return outcome

    @contextmanager
    def confining(self, sandbox: Sandbox) -> Iterator[None]:
        """Checks that are run in the block judge from outside."""
        self._sandbox = sandbox
        try:
            yield
        finally:
            self._sandbox = None

    @contextmanager
    def reporting(self, show: Callable[[str], object]) -> Iterator[None]:
        """Once the jobs in the block have taken a second, `show` gets a line on their progress, many times a second."""
        began, total = time.monotonic(), 0

        def note(runs: int) -> None:
            nonlocal total
            total += runs
            if (seconds := time.monotonic() - began) >= QUIET_SECONDS:
                show(f"{seconds:.0f} s, {total:,} runs of your code")

        usual, self._on_progress = self._on_progress, note
        try:
            yield
        finally:
            self._on_progress = usual

    def cancel(self) -> None:
        """Stops the job in progress, and all later ones. Any thread may call this."""
        self._cancelled = True
        self._hang_up()

    def _hang_up(self) -> None:
        """Makes the keeper end everything that it started."""
        if self._pid is not None:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        if self._pid is not None:
            self._hang_up()
            pid, self._pid = self._pid, None
            self._replies.close()
            self._socket.close()
            os.waitpid(pid, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def in_parallel(work: Callable[[Keeper, Item], Done], items: Sequence[Item], jobs: int | None = None) -> Iterator[Done]:
    """Yields the results in order. Each thread has a keeper of its own."""
    from concurrent.futures import ThreadPoolExecutor

    own = threading.local()
    keepers: list[Keeper] = []

    processors = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
    jobs = jobs or min(len(processors) or os.cpu_count() or 1, 8)
    turns = cycle(processors)

    def start() -> None:
        # A judge and its player take turns, which is quickest on one processor. What this thread starts stays on it.
        # That is only for work that fills the machine, since other commands would pick the same processors.
        if processors and jobs % len(processors) == 0 and len(items) > jobs:
            os.sched_setaffinity(0, [next(turns)])
        own.keeper = Keeper()
        keepers.append(own.keeper)

    pool = ThreadPoolExecutor(jobs, initializer=start)
    try:
        yield from pool.map(lambda item: work(own.keeper, item), items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        with ExitStack() as closing:
            for keeper in keepers:
                keeper.cancel()
                closing.push(keeper)
            pool.shutdown()
