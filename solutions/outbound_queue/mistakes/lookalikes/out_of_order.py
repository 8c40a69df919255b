"""Each job books a slot and sleeps until then."""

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

    async def submit(self, job: Job) -> Any:
        now = start = time.monotonic()
        if len(self.starts) == self.max_jobs:
            start = max(now, self.starts.popleft() + self.window)
        self.starts.append(start)
        await asyncio.sleep(start - now)
        return await job()
