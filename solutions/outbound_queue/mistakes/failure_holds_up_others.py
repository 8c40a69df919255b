"""After a job fails, the jobs behind it start late or never. A failure is one start like any other:
its place must come free `duration_ms` after it began, whatever the job does.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

Job = Callable[[], Awaitable[Any]]


def calculate_tpm(max_jobs: int, duration_ms: int) -> tuple[float, float]:
    return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms


class ThrottledQueue:
    def __init__(self, max_jobs: int, duration_ms: int) -> None:
        self.window = duration_ms / 1000
        self.permits = asyncio.Semaphore(max_jobs)
        self.line = asyncio.Lock()

    async def submit(self, job: Job) -> Any:
        async with self.line:
            await self.permits.acquire()
        timer = asyncio.get_running_loop().call_later(self.window, self.permits.release)
        try:
            return await job()
        except Exception:
            timer.cancel()
            raise
