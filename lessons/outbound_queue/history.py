"""Histories of submissions, and the model that says when their jobs should start.

Every wait in a queue ends on a tie, so durations and times are ones that floats hold exactly.
"""

import random
from collections import defaultdict
from dataclasses import dataclass

from lessons._shared.traffic import moments


@dataclass(frozen=True)
class Queue:
    max_jobs: int
    duration_ms: int
    made: float = 0

    @property
    def window(self) -> float:
        return self.duration_ms / 1000

    def free_at(self, starts: list[float]) -> float:
        """When the limit allows one more start after these."""
        return starts[-self.max_jobs] + self.window if len(starts) >= self.max_jobs else 0

    def __str__(self) -> str:
        return f"ThrottledQueue({self.max_jobs}, {self.duration_ms})"


@dataclass(frozen=True)
class Job:
    at: float = 0
    takes: float = 0
    # By default, a job returns its own name.
    returns: object = ...
    raises: type[Exception] | None = None
    # Which queue gets it.
    on: int = 0
    # Turns of the event loop to let pass first. With none, it is ahead of whoever wakes at that instant.
    turns: int = 0


@dataclass(frozen=True)
class History:
    queues: tuple[Queue, ...]
    jobs: tuple[Job, ...]
    made_outside_loop: bool = False

    def schedule(self) -> list[float]:
        """When each job should start."""
        starts: dict[int, list[float]] = defaultdict(list)
        due = []
        for job in self.jobs:
            due.append(max(job.at, self.queues[job.on].free_at(starts[job.on])))
            starts[job.on].append(due[-1])
        return due


def mixed(queue: Queue, count: int = 30) -> History:
    """Bursts, trickles, exact edges and pauses, of jobs that are quick, slow or failing."""
    rng = random.Random(str(queue))
    times = moments(rng, queue.made, queue.max_jobs, queue.window)
    jobs = [
        Job(
            next(times),
            takes=queue.window * rng.choice([0, 0, 0, 0.5, 1, 3]),
            raises=rng.choice([None, None, None, None, ConnectionError]),
            turns=rng.choice([0, 0, 1, 2, 3]),
        )
        for _ in range(count)
    ]
    return History((queue,), tuple(jobs))
