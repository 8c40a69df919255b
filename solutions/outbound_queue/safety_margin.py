"""Prunes a log of whole milliseconds, and oversleeps by 10 ms to be safe."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

Job = Callable[[], Awaitable[Any]]


def calculate_tpm(max_jobs: int, duration_ms: int) -> tuple[float, float]:
    return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms


@dataclass(slots=True)
class ThrottledQueue:
    max_jobs: int
    duration_ms: int
    starts: list[int] = field(default_factory=list)
    line: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def submit(self, job: Job) -> Any:
        async with self.line:
            while True:
                now = time.monotonic_ns() // 1_000_000
                self.starts = [at for at in self.starts if now - at < self.duration_ms]
                if len(self.starts) < self.max_jobs:
                    break
                await asyncio.sleep((self.starts[0] + self.duration_ms - now + 10) / 1000)
            self.starts.append(now)
        return await job()
