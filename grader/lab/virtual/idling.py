"""Stops threads that wait by spinning when there is nobody to wait for. The CPU limit would too, but seconds later."""

from grader.lab.failures import Failure
from grader.lab.frames import PREFIX, line_of, quote, subject_frame
from grader.lab.virtual.tasks import Task
from grader.lab.virtual.world import world

TRIES_PER_LOOK = 1000


class Idling:
    def __init__(self) -> None:
        self._tries = 0
        # The threads that have tried since the last look, by number, and what that look saw.
        self._trying: set[int] = set()
        self._seen: object = None

    def tried(self) -> None:
        """The current thread has slept for no time, or has been refused a lock."""
        self._tries += 1
        self._trying.add(world.current.number)
        if self._tries % TRIES_PER_LOOK:
            return
        seen, self._seen = self._seen, self._look()
        self._trying.clear()
        if seen and seen == self._seen and (frame := subject_frame(world.current.frame)):
            raise Failure(
                "Your code waits in a loop that never ends here. Nothing in it changes, no other thread can go on, "
                "and time does not pass while it spins.",
                quote(line_of(frame.f_code, frame.f_lineno), frame.f_code.co_name),
                symptom="spins",
            )

    def _look(self) -> object:
        """All that the spinning threads could be waiting for. None if something else may yet end their wait."""
        from grader.lab.tracing.values import values_in

        if world.director.finds_livelock:
            return None
        spinning = []
        for task in world.tasks:
            if task.number in self._trying:
                frame = subject_frame(task.frame)
                # Code in anyone's own project may be waiting for a real thread or process.
                if not frame or not frame.f_code.co_filename.startswith(PREFIX):
                    return None
                spinning.append((frame, values_in(frame)))
            elif not _is_blocked(task):
                return None
        # Where time does pass, it matters only to a loop that reads the clock.
        return spinning, world.clock_reads if world.loops_take_time else world.now


def _is_blocked(task: Task) -> bool:
    return task.until is not None and task.deadline is None and not task.until()


idling = Idling()
