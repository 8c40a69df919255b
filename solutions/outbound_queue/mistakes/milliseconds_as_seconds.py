"""Your queue waits 1000 times too long. `duration_ms` is in milliseconds, but clocks and
`asyncio.sleep` count seconds.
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
        self.window = duration_ms
        self.starts: deque[float] = deque()
        self.line = asyncio.Lock()

    async def submit(self, job: Job) -> Any:
        async with self.line:
            if len(self.starts) == self.max_jobs:
                free_at = self.starts.popleft() + self.window
                await asyncio.sleep(free_at - time.monotonic())
            self.starts.append(time.monotonic())
        return await job()
