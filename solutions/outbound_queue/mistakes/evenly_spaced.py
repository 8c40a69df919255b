"""Your queue spaces jobs evenly, like the leaky bucket of {{lesson:leaky_bucket}}. Here `max_jobs`
may start at once: a job waits only while that many starts are in the window.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

Job = Callable[[], Awaitable[Any]]


def calculate_tpm(max_jobs: int, duration_ms: int) -> tuple[float, float]:
    return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms


class ThrottledQueue:
    def __init__(self, max_jobs: int, duration_ms: int) -> None:
        self.gap = duration_ms / 1000 / max_jobs
        self.next_start = time.monotonic()
        self.line = asyncio.Lock()

    async def submit(self, job: Job) -> Any:
        async with self.line:
            await asyncio.sleep(self.next_start - time.monotonic())
            self.next_start = time.monotonic() + self.gap
        return await job()
