"""Stops a loop that waits by spinning when there is nobody to wait for. The CPU limit would too, but seconds later."""

import sys
from types import FrameType

from grader.lab.failures import Failure
from grader.lab.frames import PREFIX, line_of, quote, subject_frame
from grader.lab.virtual.world import world

TRIES_PER_LOOK = 1000


class Idling:
    def __init__(self) -> None:
        self._tries = 0
        self._seen: tuple[FrameType, int, dict[str, str]] | None = None

    def tried(self) -> None:
        """The current thread has slept for no time, or has been refused a lock."""
        self._tries += 1
        if self._tries % TRIES_PER_LOOK or len(world.tasks) > 1 or world.loops_take_time:
            return
        frame = subject_frame(sys._getframe())
        # Code in anyone's own project may be waiting for a real thread or process.
        if not frame or not frame.f_code.co_filename.startswith(PREFIX):
            return
        from grader.lab.tracing.values import values_in

        seen, self._seen = self._seen, (frame, world.now, values_in(frame))
        if seen == self._seen:
            raise Failure(
                "Your code waits in a loop that never ends here. Nothing in it changes, no other thread is running, "
                "and time does not pass while it spins.",
                quote(line_of(frame.f_code, frame.f_lineno), frame.f_code.co_name),
                symptom="spins",
            )


idling = Idling()
