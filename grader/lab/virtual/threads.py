"""Stand-ins for threads and locks. `Condition`, `Semaphore`, `Event` and `Queue` are built on these."""

import _thread
import _threading_local
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from grader.lab.frames import Line, caller, line_in, module_of, subject_frame
from grader.lab.virtual.idling import idling
from grader.lab.virtual.tasks import Task
from grader.lab.virtual.world import world

THREAD_SAFE_MODULES = {"threading", "queue", "logging", "multiprocessing.pool"}
THREAD_SAFE_MODULES |= {"concurrent.futures._base", "concurrent.futures.thread"}

REAL_LOCKS = {"threading.Lock": threading.Lock, "threading.RLock": threading.RLock}

_real_lock = _thread.allocate_lock
_real_rlock = type(threading.RLock())
_real_ident = threading.get_ident
_real_join, _real_is_alive = threading.Thread.join, threading.Thread.is_alive


class Lock:
    def __init__(self) -> None:
        self.holder: Task | None = None
        self._taken_in: tuple[str, int] | None = None
        self._depth = 0
        self._waiters: list[Task] = []
        # The lock inside a queue, say. It makes each of the queue's methods one step.
        self.is_internal = module_of(caller(threading.Condition.__init__.__code__)) in THREAD_SAFE_MODULES

    @property
    def taken_at(self) -> Line | None:
        return line_in(*self._taken_in) if self._taken_in else None

    @property
    def _real(self) -> Any:
        """What it acts as when it is used from outside the virtual world."""
        return vars(self).setdefault("_made_real", _real_rlock() if isinstance(self, RLock) else _real_lock())

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if world.is_elsewhere():
            return bool(self._real.acquire(blocking, timeout))
        if timeout != -1:
            # It raises for the arguments that a real lock refuses.
            _real_lock().acquire(blocking, timeout)
        patient = blocking and timeout < 0
        world.director.acquiring(self, patient)
        if self.holder is not None:
            if blocking:
                self._await_release(None if patient else timeout)
            if self.holder is not None:
                world.director.refused(self, timeout if blocking else 0)
                idling.tried()
                return False
        self.holder = world.current
        if type(self) is not Signal:
            self.holder.locks.append(self)
        if not self.is_internal:
            frame = subject_frame(sys._getframe(1))
            self._taken_in = (frame.f_code.co_filename, frame.f_lineno) if frame else None
        world.director.acquired(self)
        return True

    def _await_release(self, timeout: float | None) -> None:
        self._waiters.append(task := world.current)
        try:
            world.wait(lambda: self.holder is None, timeout, self, roused=True)
        finally:
            self._waiters.remove(task)

    def release(self) -> None:
        if world.is_elsewhere():
            self._real.release()
            return
        world.director.releasing(self)
        if self.holder is None:
            raise RuntimeError("release unlocked lock")
        if type(self) is not Signal:
            self.holder.locks.remove(self)
        self.holder = None
        for waiter in self._waiters:
            world.rouse(waiter)

    def _is_owned(self) -> bool:
        """`Condition` would otherwise find this out by trying the lock."""
        return bool(self._real.locked()) if world.is_elsewhere() else self.holder is not None

    def locked(self) -> bool:
        if not world.is_elsewhere():
            world.director.acquiring(self, False)
        return Lock._is_owned(self)

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    def forget_holder(self) -> None:
        self.holder, self._depth = None, 0

    _at_fork_reinit = forget_holder


class Signal(Lock):
    """What `Condition.wait` blocks on. Its holder is the waiter, so it names no culprit, and is no lock of theirs."""


class RLock(Lock):
    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if world.is_elsewhere():
            return super().acquire(blocking, timeout)
        if not self._is_owned() and not super().acquire(blocking, timeout):
            return False
        self._depth += 1
        return True

    def release(self) -> None:
        if world.is_elsewhere():
            return super().release()
        if not self._is_owned():
            raise RuntimeError("cannot release un-acquired lock")
        self._depth -= 1
        if not self._depth:
            super().release()

    def _is_owned(self) -> bool:
        return bool(self._real._is_owned()) if world.is_elsewhere() else self.holder is world.current

    def _release_save(self) -> Any:
        if world.is_elsewhere():
            return self._real._release_save()
        depth, self._depth = self._depth, 0
        super().release()
        return depth

    def _acquire_restore(self, depth: Any) -> None:
        if world.is_elsewhere():
            self._real._acquire_restore(depth)
            return
        super().acquire()
        self._depth = depth


class SimpleQueue(queue.Queue[Any]):
    def __init__(self) -> None:
        super().__init__()


def _start(thread: Any) -> None:
    def run() -> None:
        try:
            thread.run()
        except SystemExit:
            pass
        except Exception:
            if not world.current.done:
                traceback.print_exc()

    if hasattr(thread, "_grader_task"):
        raise RuntimeError("threads can only be started once")
    task = thread._grader_task = world.spawn(f"your thread {next(world.own_threads)}", run)
    task.thread, thread._ident = thread, id(task)
    thread._started._flag = True
    # These outlast the stand-ins. Python joins a pool's threads as it exits, for one.
    thread.join, thread.is_alive = partial(_join, thread), partial(_is_alive, thread)


def _join(thread: Any, timeout: float | None = None) -> None:
    if not hasattr(thread, "_grader_task"):
        return _real_join(thread, timeout)
    task = thread._grader_task
    if world.wait(lambda: task.done, timeout, task):
        world.director.joined(task)


def _is_alive(thread: Any) -> bool:
    alive = not thread._grader_task.done if hasattr(thread, "_grader_task") else _real_is_alive(thread)
    if not world.is_elsewhere():
        world.director.polled(alive)
    return alive


def _current_thread() -> Any:
    task = world.current
    if task.thread is None:
        task.thread = threading.main_thread()
        if task is not world.main:
            task.thread = threading.Thread(name=task.name, daemon=False)
            task.thread._grader_task, task.thread._ident = task, id(task)
    return task.thread


def _ident() -> int:
    return _real_ident() if world.current is world.main else id(world.current)


def _start_low_level(function: Callable[..., object], args: tuple[object, ...], keywords: Any = None) -> int | None:
    thread = threading.Thread(target=function, args=args, kwargs=keywords, daemon=True)
    _start(thread)
    return thread.ident


def _function(make: Callable[..., object]) -> Callable[..., object]:
    """Like a built-in function, this does not become a method when it is a class's attribute."""
    return partial(make).__call__


def _unless_for_python(real: Callable[..., object], stand_in: Callable[..., object]) -> Callable[..., object]:
    """Python's own modules, the import system among them, need the real `_thread`."""

    def either(*args: object) -> object:
        for_python = module_of(caller()).partition(".")[0] in sys.stdlib_module_names
        return (real if for_python or world.is_elsewhere() else stand_in)(*args)

    return _function(either)


def _unless_elsewhere(real: Callable[..., object], stand_in: Callable[..., object]) -> Callable[..., object]:
    return lambda *args: (real if world.is_elsewhere() else stand_in)(*args)


_LOW_LEVEL: dict[str, Callable[..., object]] = {
    "allocate_lock": Lock,
    "allocate": Lock,
    "RLock": RLock,
    "get_ident": _ident,
    "start_new_thread": _start_low_level,
    "start_new": _start_low_level,
}


STAND_INS: dict[str, Any] = {
    # The real ones are functions, which `Lock | None` fails on, until `Lock` becomes a class in 3.13.
    "threading.Lock": Lock if isinstance(threading.Lock, type) else _function(Lock),
    "threading.RLock": _function(RLock),
    "threading._allocate_lock": Signal,
    "threading.Thread.start": _unless_elsewhere(threading.Thread.start, _start),
    "threading.Thread.join": _join,
    "threading.Thread.is_alive": _is_alive,
    "threading.current_thread": _unless_elsewhere(threading.current_thread, _current_thread),
    "threading.get_ident": _unless_elsewhere(threading.get_ident, _ident),
    # Not every platform has it.
    "threading.get_native_id": _unless_elsewhere(getattr(threading, "get_native_id", threading.get_ident), _ident),
    "threading.local": _threading_local.local,
    "_threading_local.current_thread": _unless_elsewhere(threading.current_thread, _current_thread),
    "threading._CRLock": RLock,
    **{f"_thread.{name}": _unless_for_python(getattr(_thread, name), it) for name, it in _LOW_LEVEL.items()},
    "queue.SimpleQueue": SimpleQueue,
}
