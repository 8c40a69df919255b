"""Jobs that wait for the same place all wake and all take it. Let only the front of the line look
at the log and sleep: hold an `asyncio.Lock` until its start is logged.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

Job = Callable[[], Awaitable[Any]]


def calculate_tpm(max_jobs: int, duration_ms: int) -> tuple[float, float]:
    return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms


class ThrottledQueue:
    def __init__(self, max_jobs: int, duration_ms: int) -> None:
        self.max_jobs = max_jobs
        self.window = duration_ms / 1000
        self.starts: deque[float] = deque(maxlen=max_jobs)

    async def submit(self, job: Job) -> Any:
        if len(self.starts) == self.max_jobs:
            await asyncio.sleep(self.starts[0] + self.window - time.monotonic())
        self.starts.append(time.monotonic())
        return await job()
