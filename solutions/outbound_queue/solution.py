"""The lock is the line: first come, first served. Only the job at its
front reads the log and sleeps, so nobody can take the place that it
waits for. Its start is logged after the sleep. The job runs outside the
lock, so a slow or failed one holds up no other.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

Job = Callable[[], Awaitable[Any]]


def calculate_tpm(max_jobs: int, duration_ms: int) -> tuple[float, float]:
    per_second = max_jobs * 1000 / duration_ms
    return per_second * 60, per_second


class ThrottledQueue:
    def __init__(self, max_jobs: int, duration_ms: int) -> None:
        self.max_jobs = max_jobs
        self.window = duration_ms / 1000
        self.starts: deque[float] = deque()
        self.line = asyncio.Lock()

    async def submit(self, job: Job) -> Any:
        async with self.line:
            if len(self.starts) == self.max_jobs:
                free_at = self.starts.popleft() + self.window
                await asyncio.sleep(free_at - time.monotonic())
            self.starts.append(time.monotonic())
        return await job()
