"""Measures what a run has used, against the course's limits."""

from contextlib import suppress
from typing import Literal

from grader.lab.meter import meter
from grader.protocol import Limits

POLL_SECONDS = 0.05
# A judge's own time counts this much against a player in another process. Odd answers can keep it busy for ever.
JUDGES_SHARE = 0.2
# However many runs a job has, it may take this many times the wall-clock limit in all.
PATIENCE = 20

# "wall" is code that waits. "busy" is code that wanted to run, on a machine that gave it too little time.
Cause = Literal["cpu", "memory", "wall", "busy", "exit", "garbled"]


class Allowance:
    def __init__(self, runner: int, limits: Limits, only_judges: bool) -> None:
        """`only_judges` says that the student's code is not in the runner, but in another of our descendants."""
        self._runner, self._limits, self._only_judges = runner, limits, only_judges
        self._renewals = -1
        self._cpu_before: float | None = None
        # Counting polls, and not reading a clock, forgives a suspended laptop.
        self._polls = self._polls_asleep = self._polls_in_all = 0

    def exceeded(self) -> Cause | None:
        self._polls_in_all += 1
        if self._polls_in_all * POLL_SECONDS > PATIENCE * self._limits.wall_seconds:
            return "busy"
        if self._renewals != meter.renewals:
            self._renewals, self._cpu_before, self._polls, self._polls_asleep = meter.renewals, None, 0, 0
            return None
        # Only a run that outlasts a poll is measured, so a quick verdict never pays for this import.
        import psutil

        cpu = resident = 0.0
        awake = False
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error), process.oneshot():
                is_runner, status = process.pid == self._runner, process.status()
                if is_runner and status == psutil.STATUS_ZOMBIE:
                    return "exit"
                # A player in another process could wait for a disk on purpose, to be left undecided.
                awaits_disk = status == psutil.STATUS_DISK_SLEEP and (is_runner or not self._only_judges)
                awake |= status == psutil.STATUS_RUNNING or awaits_disk
                cpu += sum(process.cpu_times()[:4]) * (JUDGES_SHARE if is_runner and self._only_judges else 1)
                resident += process.memory_info().rss
        self._polls += 1
        self._polls_asleep += not awake
        if self._cpu_before is None:
            self._cpu_before = cpu
        if resident > self._limits.memory_mib * 2**20:
            return "memory"
        if cpu - self._cpu_before > self._limits.cpu_seconds:
            return "cpu"
        if self._polls * POLL_SECONDS > self._limits.wall_seconds:
            return "wall" if 2 * self._polls_asleep > self._polls else "busy"
        return None
