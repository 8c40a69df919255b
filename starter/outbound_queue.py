"""A queue that keeps your own calls under someone else's limit."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

# An async function of no arguments. Run it with `await job()`.
Job = Callable[[], Awaitable[Any]]


def calculate_tpm(max_jobs: int, duration_ms: int) -> tuple[float, float]:
    # Return (per_minute, per_second), without rounding.
    raise NotImplementedError


class ThrottledQueue:
    def __init__(self, max_jobs: int, duration_ms: int) -> None:
        # Clocks and sleeps count seconds, not milliseconds.
        # No event loop may be running yet, so start no task here.
        raise NotImplementedError

    async def submit(self, job: Job) -> Any:
        # 1. Get in line behind the jobs that were submitted earlier.
        # 2. At the front, sleep until the limit allows another start.
        # 3. Note the time, and let the next in line move up.
        # 4. Run the job, and return its result.
        raise NotImplementedError
