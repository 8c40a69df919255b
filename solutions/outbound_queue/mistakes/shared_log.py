"""One queue's starts count against another's limit. Make the log in `__init__`, on `self`: a list
or deque on the class is shared by every queue.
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
    starts: deque[float] = deque()

    def __init__(self, max_jobs: int, duration_ms: int) -> None:
        self.max_jobs = max_jobs
        self.window = duration_ms / 1000
        self.line = asyncio.Lock()

    async def submit(self, job: Job) -> Any:
        async with self.line:
            if len(self.starts) == self.max_jobs:
                free_at = self.starts.popleft() + self.window
                await asyncio.sleep(free_at - time.monotonic())
            self.starts.append(time.monotonic())
        return await job()
