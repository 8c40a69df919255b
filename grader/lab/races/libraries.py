"""What the search takes for granted about Python's own thread-safe modules, so as not to explore inside them.

A call such as `Queue.put` or `Executor.submit` takes several locks, yet acts as one step: that is what being
thread-safe means. So there is one place to switch, at its first lock.
"""

import sys
from concurrent.futures import Future
from queue import Queue
from threading import Event
from types import FrameType
from typing import Literal, NamedTuple

from grader.lab.frames import PREFIX, adopted, is_ours, module_of, subject_frame
from grader.lab.virtual.tasks import Task
from grader.lab.virtual.threads import THREAD_SAFE_MODULES, SimpleQueue

# Nothing that a thread logs, or keeps in a `threading.local`, can change what another does.
PRIVATE = {"logging", "logging.handlers", "_threading_local"}
# These only wait for something that happens once, so it makes no difference when the wait begins.
ONLY_WAIT = (Future.result.__code__, Future.exception.__code__)
AWAIT_NEWS = (*ONLY_WAIT, Event.wait.__code__)
# Whose each file is, since this is asked of every frame at every lock.
_OWNERS: dict[str, str] = {}

Use = Literal["put", "get", "done", "other"]


class LibraryCall(NamedTuple):
    """Where the current thread is, beyond the subject's innermost frame."""

    # The function that the subject called. None if it has called only a stand-in, or is not on this stack at all.
    entry: FrameType | None
    for_subject: bool
    is_private: bool = False
    # Whether it waits for an event or a result, which no other thread can take from it.
    awaits_news: bool = False

    @property
    def is_one_step(self) -> bool:
        return self.entry is not None and module_of(self.entry) in THREAD_SAFE_MODULES

    @property
    def only_waits(self) -> bool:
        return self.entry is not None and self.entry.f_code in ONLY_WAIT

    @property
    def plain_queue(self) -> Queue[object] | None:
        """The queue that is called, if it is first in, first out."""
        called = self.entry.f_locals.get("self") if self.entry and module_of(self.entry) == "queue" else None
        return called if isinstance(called, Queue) and type(called) in (Queue, SimpleQueue) else None

    def use_of_lock(self, may_time_out: bool) -> Use:
        if not self.entry or not (queue := self.plain_queue):
            return "other"
        given, name = self.entry.f_locals, self.entry.f_code.co_name
        waits = given.get("block") and (given["timeout"] is None or (given["timeout"] and not may_time_out))
        if name == "get" and waits:
            return "get"
        if name.startswith("put") and (waits or queue.maxsize <= 0):
            return "put"
        return "done" if name == "task_done" else "other"


def commute(one: Use, other: Use) -> bool:
    """A `get` that waits takes the same item whether it begins before a `put` or after."""
    return "other" not in (one, other) and (one != other or one == "done")


def library_call() -> LibraryCall:
    frame: FrameType | None = sys._getframe()
    entry, is_private, awaits_news = None, False, False
    while frame:
        file = frame.f_code.co_filename
        owner = _OWNERS.get(file) or _OWNERS.setdefault(file, _owner(frame))
        if owner == "subject" or file in adopted:
            return LibraryCall(entry, True, is_private, awaits_news)
        if owner != "us":
            entry, is_private = frame, is_private or owner in PRIVATE
            awaits_news = awaits_news or frame.f_code in AWAIT_NEWS
        frame = frame.f_back
    return LibraryCall(None, False, is_private, awaits_news)


def _owner(frame: FrameType) -> str:
    return "subject" if frame.f_code.co_filename.startswith(PREFIX) else "us" if is_ours(frame) else module_of(frame)


def is_on_an_errand(task: Task) -> bool:
    """Whether a thread is running none of the subject's code, as a pool's worker is between two jobs.

    The subject cannot see such a thread until it starts a job. So it may as well get that far at once, and wait there.
    """
    return subject_frame(task.frame) is None
