"""The virtual clock, and the threads that take turns under it.

Every thread is a greenlet, so exactly one runs at a time and the operating system has no say in which.
"""

import heapq
import math
import sys
from _thread import get_ident as _real_ident
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from greenlet import GreenletExit, getcurrent, greenlet

from grader.lab.virtual.listener import Listener
from grader.lab.virtual.tasks import Machine, Stuck, Task

SECOND = 1_000_000_000
# A thread that naps more often than this during one wait of the check oversleeps, as any thread may.
NAPS_PER_WAIT = 50
# Other threads may keep waking, yet a check that has waited through this many of their naps is stuck.
NAPS_UNTIL_STUCK = 50_000
TURNS_PER_SLICE = 250
# Time stands still for a thread's first slices, as most loops end by themselves. After these, it may await the clock.
SLICES_UNTIL_BUSY = 20
# Imports happen before time 0 and off every window's edge, as they would on a real clock.
IMPORT_INSTANT = -1_001_375 * SECOND // 1000


def nanoseconds(seconds: float) -> int:
    return max(round(seconds * SECOND), 1) if seconds > 0 else 0


class Director(Listener):
    """Decides which thread runs next.

    This one lets them go in turn. The race search subclasses it, to try every order.
    """

    finds_livelock = False

    def choose(self, first: Task, others: Iterator[Task]) -> Task:
        """Which of these ready threads runs next. Those that have waited longest come first."""
        return next(others, first) if first is world.main else first

    def clock_read(self) -> None:
        world.clock_reads += 1

    def loop_turned(self) -> None:
        """A `while` loop of the subject's is about to test its condition."""
        world.turns += 1
        if world.turns % TURNS_PER_SLICE == 0:
            world.end_slice()

    def refused(self, lock: Any, timeout: float) -> None:
        """Trying a lock again and again is a busy loop, however it is written."""
        if lock.holder is not world.current:
            self.loop_turned()


def _never() -> bool:
    return False


class World:
    def __init__(self) -> None:
        self.tasks: dict[Task, None] = {}
        self._abandoned: list[greenlet] = []
        # How often one thread has given way to another, ever.
        self.switches = 0
        self._real_thread: int | None = None
        self.reset()

    def reset(self) -> None:
        """Ends every other thread, and goes back to time 0."""
        self.director = Director()
        self.main = Task("the check", getcurrent(), Machine())
        leftovers = self.tasks
        self._leave_only_main()
        for task in leftovers:
            task.done = True
        for task in leftovers:
            if task.runner and task.runner is not self.main.runner:
                self.current = task
                task.runner.throw()
            # A library's own lock lives on into the next run.
            for lock in task.locks:
                lock.forget_holder()
        self._leave_only_main()
        self.current = self.main
        self.now = 0
        self.turns = self.clock_reads = 0
        self.network_is_down = False
        self.loops_take_time = False
        self.interruption: BaseException | None = None

    def _leave_only_main(self) -> None:
        self.tasks = {self.main: None}
        # The threads that may be ready. One that sleeps or waits for a lock is left out until its alarm or `rouse`,
        # so thousands of timers cost nothing.
        self._stirring = OrderedDict({self.main: None})
        self._alarms: list[tuple[int, int, Task]] = []
        # These number every thread, and those that the subject starts.
        self._numbers, self.own_threads = count(1), count(1)
        self._waits_of_main = 0

    @contextmanager
    def opened(self) -> Iterator[None]:
        usual, self._real_thread = self._real_thread, _real_ident()
        try:
            yield
        finally:
            self._real_thread = usual

    def is_elsewhere(self) -> bool:
        """Whether the caller is another real thread, or holds on to a stand-in after the world has closed.

        Both happen in anyone's own tests. A stand-in then acts as the real thing.
        """
        return _real_ident() != self._real_thread

    @contextmanager
    def directed_by(self, director: Director) -> Iterator[None]:
        self.director = director
        try:
            yield
        finally:
            self.director = Director()

    @contextmanager
    def on_machine(self, machine: Machine) -> Iterator[None]:
        task = self.current
        usual, task.machine = task.machine, machine
        try:
            yield
        finally:
            task.machine = usual

    def move_to(self, machine: Machine) -> None:
        """From now on, the current thread reads this machine's clocks."""
        self.current.machine = machine

    @contextmanager
    def outage(self) -> Iterator[None]:
        self.network_is_down = True
        try:
            yield
        finally:
            self.network_is_down = False

    @contextmanager
    def running_top_level(self, importing: bool = False) -> Iterator[None]:
        """At the top level of a file, a busy loop may await the clock. An import ends at time 0, however long it is."""
        self.loops_take_time = True
        if importing:
            self.now = IMPORT_INSTANT
        try:
            yield
        finally:
            self.loops_take_time = False
            if importing:
                self.now = 0

    def jump(self, nanoseconds: int) -> None:
        """Time passes, and no thread gets a turn."""
        self.now += nanoseconds

    def spawn(self, name: str, work: Callable[[], object], machine: Machine | None = None) -> Task:
        def run(*_: object) -> None:
            try:
                work()
            except GreenletExit:
                pass
            except BaseException as error:
                self.interruption = error
            if not task.done:
                task.done = True
                del self.tasks[task], self._stirring[task]
                self.current = self._next()

        parent = self.current
        task = Task(name, greenlet(run, self.main.runner), machine or parent.machine, next(self._numbers))
        if parent is not self.main:
            # A timer that starts the next timer is one thread that naps again and again.
            task.naps, task.naps_during = parent.naps, parent.naps_during
        self.tasks[task] = self._stirring[task] = None
        self.director.spawned(task)
        return task

    def wait(
        self, until: Callable[[], bool], timeout: float | None = None, awaited: object = None, roused: bool = False
    ) -> bool:
        """Lets other threads run until the condition holds or the timeout passes. Says whether it holds.

        With `roused`, whoever makes the condition true promises to call `rouse`, so nobody need keep testing it.
        """
        if until():
            return True
        forever = timeout is None or math.isinf(timeout)
        self._park(until, None if forever else self.now + nanoseconds(timeout or 0), awaited, roused)
        return until()

    def rouse(self, task: Task) -> None:
        if not task.done:
            self._stirring[task] = None

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self.wait(_never, seconds, roused=True)

    def advance_to(self, instant: int) -> None:
        if len(self.tasks) == 1:
            self.now = max(self.now, instant)
        else:
            self._park(_never, max(self.now, instant), None, roused=True)

    def end_slice(self) -> None:
        """Keeps a busy loop from holding up the other threads."""
        if self.current is not self.main:
            self.current.slices += 1
            self.current.paused = self.current.slices > SLICES_UNTIL_BUSY
            self.hand_over()
        elif self.loops_take_time:
            self.sleep(1 / 64)
        elif len(self.tasks) > 1:
            self._unpause()
            self.hand_over()

    def call_off(self, reason: BaseException) -> None:
        """The next turn goes to the check's own thread, and `reason` is raised there."""
        self.interruption = reason

    def interrupt(self, reason: BaseException) -> None:
        """Stops the current thread here, and raises `reason` in the check's own."""
        self.call_off(reason)
        self.hand_over()

    def hand_over(self) -> None:
        task = self.current
        if task.done:
            # It caught the exception that was meant to end it.
            self._abandoned.append(task.runner)
            self.main.runner.switch()
        if task in self._stirring:
            self._stirring.move_to_end(task)
        self.current = self._next()
        if self.current is not task:
            self._switch_from(task)
        if task is self.main and self.interruption:
            reason, self.interruption = self.interruption, None
            raise reason

    def _switch_from(self, task: Task) -> None:
        self.switches += 1
        # asyncio knows one running loop and one running task for each real thread.
        asyncio = sys.modules.get("asyncio")
        loop = asyncio and asyncio._get_running_loop()
        running = asyncio and loop and asyncio.current_task(loop)
        if asyncio and loop:
            if running:
                asyncio._leave_task(loop, running)
            asyncio._set_running_loop(None)
        try:
            # A greenlet starts on top of the stack that switches to it, so only the check's own may start one.
            (self.current if self.current.runner or task is self.main else self.main).runner.switch()
            while self.current is not task and not task.done:
                # A thread that ends returns to the check's greenlet too, which passes the turn on.
                self.current.runner.switch()
        finally:
            if asyncio and loop:
                asyncio._set_running_loop(loop)
                if running:
                    asyncio._enter_task(loop, running)

    def _park(self, until: Callable[[], bool], deadline: int | None, awaited: object, roused: bool) -> None:
        task, began = self.current, self.now
        if task is self.main:
            self._waits_of_main += 1
            task.naps = 0
        elif deadline is not None and self.main.deadline is not None:
            task.naps = task.naps + 1 if task.naps_during == self._waits_of_main else 1
            task.naps_during = self._waits_of_main
            if task.naps > NAPS_PER_WAIT:
                deadline = max(deadline, self.main.deadline, self.now + 1)
        task.until, task.deadline, task.awaited = until, deadline, awaited
        if deadline is not None:
            self._set_alarm(task, deadline)
        if roused:
            self._stirring.pop(task, None)
        try:
            self.hand_over()
        finally:
            task.until = task.deadline = None
            if self.now > began:
                task.slices = 0
            self.rouse(task)

    def _set_alarm(self, task: Task, deadline: int) -> None:
        if len(self._alarms) > 4 * len(self.tasks):
            # Most are for waits that have ended early.
            self._alarms = sorted({alarm for alarm in self._alarms if alarm[2].deadline == alarm[0]})
        heapq.heappush(self._alarms, (deadline, task.number, task))

    def _ring_alarms(self) -> int | None:
        """Rouses the threads whose deadline has come, and returns the next deadline."""
        while self._alarms:
            deadline, _, task = self._alarms[0]
            if task.deadline == deadline:
                if deadline > self.now:
                    return deadline
                self.rouse(task)
            heapq.heappop(self._alarms)
        return None

    def _next(self) -> Task:
        while not self.interruption:
            deadline = self._ring_alarms()
            ready = (task for task in self._stirring if task.is_ready(self.now))
            if first := next(ready, None):
                return self.director.choose(first, ready)
            was_paused = self._unpause()
            self.main.naps += 1
            if deadline is not None and (self.main.deadline is not None or self.main.naps < NAPS_UNTIL_STUCK):
                self.now = deadline
                self.director.clock_moved()
            elif was_paused:
                self.now += SECOND // 64 * self.loops_take_time
            else:
                self.interruption = Stuck()
        return self.main

    def _unpause(self) -> bool:
        paused = [task for task in self._stirring if task.paused]
        for task in paused:
            task.paused = False
        return bool(paused)


# There is one of these because there is one `time` module to stand behind.
world = World()


def server_machine(number: int) -> Machine:
    """Server `number`, counting from 0. Its clocks are hours from the others', and off every window's edge."""
    skew = (-1) ** (number + 1) * (7213 + 3677 * (number // 2)) * SECOND + (number + 3) * SECOND // 8
    return Machine(number + 1, skew, abs(skew) * (number + 1))
