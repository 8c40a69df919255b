"""Plays requests on one of the two classes, and shows the fewest that break a rule."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from grader.checks import Failure, Table, shrink, timeline
from lessons.in_flight.driver import Event, Limits, Request
from lessons.in_flight.rules import Broken, Referee, seconds

# Longer runs are shown as they are, folded: each try at shrinking plays the whole run again.
MOST_SHRUNK = 60
# Shortest first, since a fast poller would take too long over the others.
QUIET_SECONDS = 0.1, 10, 600, 43_200
# An event loop plays every waking, which could take minutes. So first a job must be quiet for this share of a story.
QUIET_SHARE = 1 / 60
MOST_WAKINGS = 20
# A lost slot shows as a needless wait in one style of limiter, and as a needless refusal in another.
SAME_FAULT = {"idle slot": "refused with room"}
WORDS = {"is told to stop": "job is cancelled", "starts": "job starts", "ends": "job ends"}
WORDS |= {"stops": "run raises CancelledError", "is refused": "run raises Overloaded"}


@dataclass
class Rig:
    restart_student: Callable[[], ModuleType]
    driver: ModuleType
    # Given for the asyncio class.
    run_async: Callable[..., Any] | None = None
    # The seconds and the waiters with which the code has been seen not to poll.
    _quiet: set[tuple[float, int]] = field(default_factory=set)

    @property
    def kind(self) -> str:
        return "AsyncInFlightLimiter" if self.run_async else "InFlightLimiter"

    def __call__(self, limits: Limits, *script: Request, then_fill: bool = True) -> None:
        """When all is over, a crowd fills the limiter, which shows any place or slot that was lost or gained."""
        __tracebackhide__ = True
        requests = list(script)
        if then_fill:
            crowd = [Request(_end(limits, requests), takes=min(limits.max_wait / 4, 1))]
            requests += crowd * (limits.limit + limits.max_waiting + 1)
        if self.run_async:
            self.expect_no_polling(waiters=0, longest=_end(limits, requests) * QUIET_SHARE)
        broken, _ = self._judge(limits, requests)
        if not broken:
            return
        # A poller is late for everything, and a timeline would not say why.
        self.expect_no_polling(waiters=min(limits.max_waiting, 1))
        rule = broken.rule
        symptom = SAME_FAULT.get(rule, rule), str(limits), len(script), str(script[:3])
        if len(requests) <= MOST_SHRUNK:
            requests = shrink(requests, lambda fewer: getattr(self._judge(limits, fewer)[0], "rule", "") == rule)
        broken, referee = self._judge(limits, requests)
        assert broken
        rows = [_row(requests[event.request], event, *counts) for event, *counts in referee.story]
        table = timeline(self._caption(limits), rows, varying=("request", "running", "waiting"))
        raise Failure(table, broken.words, symptom=symptom)

    def expect_one_job_to_start(self, limits: Limits, requests: int, seconds_due: list[int]) -> None:
        """A story cannot show this, as it tells requests apart by their jobs."""
        __tracebackhide__ = True
        student = self.restart_student()
        given = getattr(student, self.kind), student.Overloaded, limits, requests
        if self.run_async:
            starts = self.run_async(self.driver.starts_in_tasks(*given), within=3 * limits.max_wait)
        else:
            starts = self.driver.starts_in_threads(*given)
        if [round(it, 1) for it in starts] != seconds_due:
            row = ", ".join(map(seconds, seconds_due)), ", ".join(map(seconds, starts)) or "never"
            raise Failure(
                f"{requests} requests come at once, all with the very same function as their job. It takes 1 s.",
                Table(self._caption(limits), ("should start at", "yours"), (row,), (0,)),
                symptom="one job",
            )

    def _caption(self, limits: Limits) -> str:
        settings = ", ".join(f"{name}={value:.10g}" for name, value in limits._asdict().items())
        return f"{self.kind}({settings})"

    def expect_no_polling(self, waiters: int = 1, longest: float = math.inf) -> None:
        __tracebackhide__ = True
        for quiet in QUIET_SECONDS:
            if quiet > longest or (quiet, waiters) in self._quiet:
                continue
            if self._wakings(quiet, waiters) > MOST_WAKINGS:
                raise Failure(
                    f"In your `{self.kind}`, one job ran{' and one request waited' * waiters}. For {quiet:,} s "
                    "nothing arrived or ended, yet your code kept waking up. That is polling.",
                    "Each look costs CPU time, just when the service is overloaded. Wait once, on something that "
                    "the end of a job can signal, such as a semaphore.",
                    symptom="polls",
                )
            self._quiet.add((quiet, waiters))

    def _wakings(self, quiet: float, waiters: int) -> int:
        __tracebackhide__ = True
        kind = getattr(self.restart_student(), self.kind)
        if not self.run_async:
            return int(self.driver.wakings_of_threads(kind, quiet, waiters))
        # Code that blocks the event loop is late, and a story shows that better than a stall here would.
        return int(self.run_async(self.driver.wakings_of_tasks(kind, quiet, waiters), within=10 * quiet))

    def _judge(self, limits: Limits, requests: Sequence[Request]) -> tuple[Broken | None, Referee]:
        __tracebackhide__ = True
        student, requests = self.restart_student(), list(requests)
        session = self.driver.Session(getattr(student, self.kind), student.Overloaded, limits, requests)
        until = _end(limits, requests)
        log = self.run_async(session.in_tasks(until), within=until + 1) if self.run_async else session.in_threads(until)
        referee = Referee(limits, requests)
        if requests and not log:
            raise Failure("No request ever reached `run`.", symptom="nothing ran")
        return referee.first_broken(log), referee


def _end(limits: Limits, requests: list[Request]) -> int:
    """A round time by which every request is over."""
    latest = ends = 0.0
    for request in requests:
        ends = (ends if request.follows else request.at) + limits.max_wait + request.takes + request.cleanup
        latest = max(latest, ends, request.at, request.cancel_at or 0)
    return (int(latest) // 10 + 1) * 10


def _row(request: Request, event: Event, running: int, waiting: int) -> dict[str, str]:
    what = WORDS.get(event.what, event.what)
    if event.what == "arrives":
        what += ", low" * request.low + ", from the caller that just left" * (request.follows and event.request > 0)
    elif event.what == "hands back":
        what = f"run raises the job's {request.raises}" if request.raises else "run returns the job's result"
    elif event.what == "ends" and request.raises:
        what = f"job raises {request.raises}"
    elif event.what == "ends" and request.returns != Request().returns:
        what = f"job returns {request.returns}"
    elif event.what == "gives":
        what = f"run gives {event.detail}"
    finds = {"running": str(running), "waiting": str(waiting)} if event.what == "arrives" else {}
    return {
        "at": seconds(event.at),
        "request": str(event.request + 1),
        "event": what,
        "running": "",
        "waiting": "",
    } | finds
