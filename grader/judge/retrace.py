"""Runs a check that has failed once more, to record its failing case. Nothing here controls a process."""

import math
import sys
from collections.abc import Callable
from contextlib import nullcontext
from types import FrameType

import pytest

from grader.judge.runner import run_checks
from grader.lab.frames import innermost_subject_frame
from grader.lab.tracing.recorder import MAX_RECENT_STEPS, Focus, Recorder
from grader.lab.virtual.install import replaced
from grader.player.player import Player
from grader.protocol import Outcome, TraceJob
from grader.trace import Trace

MAX_CALLS = 100


def retrace(
    job: TraceJob,
    item: pytest.Item,
    player: Player,
    send: Callable[[Outcome], None],
    stop_at: Callable[[FrameType], None] | None = None,
) -> None:
    """The last outcome that is sent has the trace. `stop_at` is called at each `breakpoint()` of the failing case."""

    def run(recorder: Recorder) -> Trace:
        with player.running_programs_here():
            recorder.start()
            try:
                run_checks(job, [item], [], nullcontext(player), lambda outcome: None)
            finally:
                trace = recorder.stop()
        return trace

    def announce(trace: Trace) -> None:
        send(Outcome(trace=trace))

    if job.detail == "calls" and job.may_die:
        return announce(run(player.recorder(Focus(), announce)))
    if job.detail == "calls":
        # Writing down values is slow, so the later calls of a long check are only counted at first.
        trace = run(opening := player.recorder(Focus(last_call=MAX_CALLS), None))
        if opening.calls > MAX_CALLS:
            trace = run(player.recorder(Focus(opening.calls - MAX_RECENT_STEPS), None))
        return announce(trace)
    # Which run is the last is known only afterwards, so the first time round nothing is done but counting.
    counted = player.recorder(Focus(math.inf), None)
    if not job.may_die:
        run(counted)
    first = counted.first_call_of_run
    focus = Focus(math.inf if stop_at else max(first, counted.calls - MAX_CALLS), True, imports=not counted.calls)
    recorder = player.recorder(focus, announce if job.may_die else None)
    elsewhere = sys.breakpointhook

    def at_breakpoint(*_: object, **__: object) -> None:
        frame = innermost_subject_frame(sys._getframe())
        if recorder.calls <= first or not frame:
            elsewhere()
            return
        recorder.note_breakpoint()
        if stop_at:
            recorder.stop()
            stop_at(frame)

    with replaced({"sys.breakpointhook": at_breakpoint}):
        announce(run(recorder))
