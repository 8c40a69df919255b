"""Your queue blocks the event loop for a short wait, and no other task can run meanwhile. Use `await asyncio.sleep`
for every wait, however short.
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
        self.starts: deque[float] = deque()
        self.line = asyncio.Lock()

    async def submit(self, job: Job) -> Any:
        async with self.line:
            if len(self.starts) == self.max_jobs:
                free_at = self.starts.popleft() + self.window
                left = free_at - time.monotonic()
                if 0 < left < 0.02:
                    time.sleep(left)
                else:
                    await asyncio.sleep(left)
            self.starts.append(time.monotonic())
        return await job()
