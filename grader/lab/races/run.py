"""One run of a race: listens to what the threads do, and offers its scheduler a switch wherever one could matter."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from types import FrameType
from typing import Any, Literal, NamedTuple

from grader.lab.failures import CannotRun
from grader.lab.frames import Line, caller, subject_line
from grader.lab.races.conflicts import Access, Site
from grader.lab.races.libraries import LibraryCall, is_on_an_errand, library_call
from grader.lab.races.places import RELEASES, Places
from grader.lab.races.scheduler import Scheduler
from grader.lab.virtual.tasks import Stuck, Task
from grader.lab.virtual.threads import Signal
from grader.lab.virtual.world import Director, world

MAX_STEPS_OF_A_RUN = 60_000
IDLE_NAPS_UNTIL_STUCK = 100
CLOCK = object()
# The subject's own use of a lock.
DIRECT = LibraryCall(None, for_subject=True)


class Event(NamedTuple):
    """Something that the picture of a schedule may show."""

    task: Task
    kind: Literal["step", "lock", "refused", "clock", "remark", "start", "answer", "tick"]
    line: Line | None = None
    text: object = ""


class Thread:
    """What a run knows of one thread."""

    def __init__(self) -> None:
        # It has just been chosen and has woken nobody, so a switch before its next step would only undo the choice.
        self.is_starting = False
        # The last library call at which it was offered a switch, and what the call in progress is touching.
        self.offered_in: FrameType | None = None
        self.within: list[Access] = []
        self.longest_timeout = 0.0
        # Of the queue whose lock it took last, at that moment.
        self.queue_size = 0


class Run(Director):
    """Each hook does up to three things: it offers a switch, if this is one of the `places`; it tells the scheduler's
    trace what the step depends on; and it records an event, in case this schedule has to be shown.
    """

    finds_livelock = True

    def __init__(self, scheduler: Scheduler, in_process: bool) -> None:
        """Servers share no memory, so when not `in_process` only a `switch_point` is a place to switch."""
        self.scheduler, self.places = scheduler, Places(scheduler.schedule.places)
        self.racers: list[Task] = []
        self.clock: Task | None = None
        self.threads: dict[Task, Thread] = defaultdict(Thread)
        self.events: list[Event] = []
        self.instants = [world.now]
        self.steps = 0
        self._in_process, self._trace, self._conflicts = in_process, scheduler.trace, self.places.conflicts
        # The thread whose turn it is while others run errands, and whether it has offered to give the turn up.
        self._turn: tuple[Task | None, bool] | None = None
        self._idle_naps = 0

    def record(self, kind: Any, line: Line | None = None, text: object = "") -> None:
        self.events.append(Event(world.current, kind, line, text))

    def count_step(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS_OF_A_RUN:
            world.interrupt(CannotRun("steps"))

    # Calls and time

    def begin_call(self, label: str) -> None:
        self.threads[world.current].is_starting = True
        self.scheduler.spinning.forget(world.current)
        # Which orders may explain a call depends on which calls had ended when it began, and on the time.
        for racer in self.racers:
            self._trace.access(racer, writes=False)
        self._look_at_clock()
        self.record("start", text=label)

    def end_call(self, answer: str) -> None:
        self.threads[world.current].is_starting = False
        self._look_at_clock()
        self._trace.access(world.current, writes=True)
        self.record("answer", text=answer)

    def jump(self, nanoseconds: int, text: str) -> None:
        self._trace.access(CLOCK, writes=True)
        world.jump(nanoseconds)
        self.instants.append(world.now)
        self.record("tick", text=text)

    def _look_at_clock(self) -> None:
        if self.clock:
            self._trace.access(CLOCK, writes=False)
        self._trace.observe(world.now)

    def clock_read(self) -> None:
        call = library_call()
        # A server's own clock matters only if time can pass, and when it is not the Redis client that reads it.
        if not call.for_subject or call.is_private or not (self._in_process or (self.clock and not call.entry)):
            return
        # A library that reads the clock for its own ends does so within one step.
        if not call.entry or (call.entry is caller() and not call.is_one_step):
            self.places.looks_without_lock |= not world.current.locks
            line = subject_line(sys._getframe())
            self.switch_point(line)
            self.record("clock", line)
        self._look_at_clock()

    def clock_moved(self) -> None:
        self.instants.append(world.now)
        self._trace.is_whole = False
        if all(task.deadline is None for task in self.racers):
            self._idle_naps += 1
            if self._idle_naps > IDLE_NAPS_UNTIL_STUCK:
                world.call_off(Stuck())

    # Memory and servers

    def touch(self, site: Site, accesses: list[Access], is_a_guess: bool = False) -> None:
        worth_it = bool(accesses) and site.place in self.places.known
        if worth_it:
            self.switch_point(site.place)
        for access in accesses:
            self._conflicts.note(world.current, site, access, len(self.events), is_a_guess)
            if worth_it:
                self._trace.access(access[0], writes=access[2])
        if worth_it:
            self.record("step", site.line)
        self.count_step()

    def exchanged(self, reads: bool, writes: bool) -> None:
        """A server has had its reply. What it was depends on the time, and on earlier writes if it read."""
        self._look_at_clock()
        if reads or writes:
            self._trace.access(self, writes)

    def remark(self, line: Line | None, text: object) -> None:
        self.record("remark", line, text)

    # Taking turns

    def switch_point(self, place: object) -> None:
        thread = self.threads[world.current]
        if thread.is_starting:
            thread.is_starting = False
        elif self.scheduler.may_switch_at(str(place)):
            self._trace.observe(None)
            self._turn = self._turn or (world.current, True)
            world.hand_over()

    def start_job(self, site: Site) -> None:
        """A thread that was on an errand is about to run the subject's code."""
        thread = self.threads[world.current]
        thread.is_starting = False
        self.switch_point(site.place)
        thread.is_starting = True

    def choose(self, first: Task, others: Iterator[Task]) -> Task:
        self.steps += 1
        ready = sorted([first, *others], key=lambda task: task.number)
        running, offering = self._turn = self._turn or (world.current if world.current in ready else None, False)
        theirs = [task for task in ready if task.number and task not in self.racers and task is not self.clock]
        if self._in_process and self.steps < MAX_STEPS_OF_A_RUN:
            for task in ready:
                if _has_been_notified(task) or (task in theirs and is_on_an_errand(task)):
                    return task
        self._turn = None
        timed = [task for task in (world.tasks if self.clock else ready) if task.deadline is not None]
        if timed or self.scheduler.spinning.has_yielded or (theirs and world.main in ready):
            self._trace.is_whole = False
        return world.main if world.main in ready else self.scheduler.choose(ready, running, offering)

    def loop_turned(self) -> None:
        self.count_step()
        self.scheduler.spinning.turned(must_finish=world.current in self.racers)

    def spawned(self, task: Task) -> None:
        self.threads[world.current].is_starting = False
        self._conflicts.publish(world.current, task)
        self._conflicts.learn(task, task)
        self._trace.spawned(task)

    def joined(self, task: Task) -> None:
        self._conflicts.join(world.current, task)
        self._trace.is_whole = False

    def polled(self, alive: bool) -> None:
        self._trace.observe(alive)
        self._trace.is_whole = False

    # Locks

    def _seen(self, lock: Any) -> LibraryCall | None:
        """None for a use of a lock that cannot matter."""
        if not self._in_process:
            return None
        call = library_call() if lock.is_internal else DIRECT
        return None if call.is_private else call

    def acquiring(self, lock: Any, patient: bool) -> None:
        if lock.holder is world.current or not (call := self._seen(lock)):
            return
        if not isinstance(lock, Signal):
            self.places.looks_without_lock |= not patient
            # A worker's wait can time out before any call begins, so that needs no switch of its own.
            use = call.use_of_lock(may_time_out=bool(self.clock) and world.current in self.racers)
            place = self.places.of_lock(lock, world.current, use)
            if place in self.places.known and self._is_a_new_step(call):
                self.switch_point(place)
        if not patient:
            self._trace.access(lock, writes=False)
        elif lock.holder:
            self._trace.blocked_at(lock)

    def _is_a_new_step(self, call: LibraryCall) -> bool:
        thread = self.threads[world.current]
        if any(held.is_internal for held in world.current.locks) or not call.for_subject or call.only_waits:
            return False
        if call.entry and call.entry is thread.offered_in:
            return False
        thread.offered_in = call.entry
        return True

    def acquired(self, lock: Any) -> None:
        if not (call := self._seen(lock)):
            return
        task, thread = world.current, self.threads[world.current]
        if queue := call.plain_queue:
            thread.queue_size = len(queue.queue)
        else:
            self._conflicts.learn(task, lock)
        self._trace.access(lock, writes=True)
        # A library call that had to wait for its own lock, such as `Event.set`, takes effect only now.
        for owner, _, write in thread.within:
            self._trace.access(owner, write)
        if not isinstance(lock, Signal):
            if call.for_subject:
                self.record("lock", lock.taken_at or subject_line(sys._getframe()))
        elif task.awaited is lock:
            # Another thread may yet take what this one was woken for.
            thread.offered_in, thread.is_starting = call.entry if call.awaits_news else None, False

    def refused(self, lock: Any, timeout: float) -> None:
        thread = self.threads[world.current]
        thread.longest_timeout = max(thread.longest_timeout, timeout)
        self._trace.access(lock, writes=False)
        self.record("refused", subject_line(sys._getframe()))
        self.scheduler.spinning.refused()
        self.loop_turned()

    def releasing(self, lock: Any) -> None:
        if not (call := self._seen(lock)):
            return
        if not isinstance(lock, Signal):
            place = self.places.of_lock(lock, world.current)
            if place in self.places.known and RELEASES in self.places.known and not lock.is_internal:
                self.switch_point(f"release of {place}")
        if lock.is_internal:
            self.threads[world.current].is_starting = False
        self._trace.access(lock, writes=True)
        if (queue := call.plain_queue) and lock is queue.mutex:
            self._conflicts.used_queue(world.current, queue, self.threads[world.current].queue_size)
        if not call.only_waits:
            self._conflicts.publish(world.current, lock)


def _has_been_notified(task: Task) -> bool:
    """Waking does nothing that others can see, so it may as well go on to its next switch at once."""
    return isinstance(task.awaited, Signal) and task.until is not None and task.until()
