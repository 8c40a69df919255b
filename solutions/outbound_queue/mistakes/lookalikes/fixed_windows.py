"""The windows follow the clock."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import Any

Job = Callable[[], Awaitable[Any]]


def calculate_tpm(max_jobs: int, duration_ms: int) -> tuple[float, float]:
    return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms


class ThrottledQueue:
    def __init__(self, max_jobs: int, duration_ms: int) -> None:
        self.max_jobs = max_jobs
        self.window = duration_ms / 1000
        self.ends = -math.inf
        self.used = 0
        self.line = asyncio.Lock()

    async def submit(self, job: Job) -> Any:
        async with self.line:
            if self.used == self.max_jobs:
                await asyncio.sleep(self.ends - time.monotonic())
            now = time.monotonic()
            if now >= self.ends:
                self.ends, self.used = (now // self.window + 1) * self.window, 0
            self.used += 1
        return await job()
