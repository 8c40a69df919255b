"""The lock guards the log, but not the sleep."""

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
        self.starts: deque[float] = deque()
        self.line = asyncio.Lock()

    async def submit(self, job: Job) -> Any:
        async with self.line:
            now = time.time()
            self.starts = deque(at for at in self.starts if now - at < self.window)
            wait = self.starts[-self.max_jobs] + self.window - now if len(self.starts) >= self.max_jobs else 0
        if wait > 0:
            await asyncio.sleep(wait)
        async with self.line:
            self.starts.append(time.time())
        return await job()
