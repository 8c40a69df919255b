"""A worker task, started when there is work, hands out jobs by the wall clock."""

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
        self.window = duration_ms / 1000
        self.starts: deque[float] = deque(maxlen=max_jobs)
        self.waiting: deque[tuple[Job, asyncio.Future[Any]]] = deque()
        self.running: set[asyncio.Task[None]] = set()
        self.worker: asyncio.Task[None] | None = None

    async def submit(self, job: Job) -> Any:
        answer = asyncio.get_running_loop().create_future()
        self.waiting.append((job, answer))
        if self.worker is None or self.worker.done():
            self.worker = asyncio.create_task(self.work())
        return await answer

    async def work(self) -> None:
        while self.waiting:
            if len(self.starts) == self.starts.maxlen:
                await asyncio.sleep(self.starts[0] + self.window - time.time())
            self.starts.append(time.time())
            task = asyncio.create_task(self.run(*self.waiting.popleft()))
            self.running.add(task)
            task.add_done_callback(self.running.discard)

    async def run(self, job: Job, answer: asyncio.Future[Any]) -> None:
        try:
            answer.set_result(await job())
        except Exception as error:
            answer.set_exception(error)
