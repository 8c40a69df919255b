"""Your jobs overtake each other. Sleepers due at one instant wake in no fixed order, and a newcomer
may get there first. Make every job join one line, such as an `asyncio.Lock`, and let only the front
one sleep.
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

    async def submit(self, job: Job) -> Any:
        while True:
            now = time.monotonic()
            while self.starts and now - self.starts[0] >= self.window:
                self.starts.popleft()
            if len(self.starts) < self.max_jobs:
                break
            await asyncio.sleep(self.starts[0] + self.window - now)
        self.starts.append(now)
        return await job()
