"""A permit is handed out at zero."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

Job = Callable[[], Awaitable[Any]]


def calculate_tpm(max_jobs: int, duration_ms: int) -> tuple[float, float]:
    return max_jobs * 60_000 / duration_ms, max_jobs * 1000 / duration_ms


class ThrottledQueue:
    def __init__(self, max_jobs: int, duration_ms: int) -> None:
        self.permits = max_jobs
        self.window = duration_ms / 1000
        self.waiting: deque[asyncio.Event] = deque()

    async def submit(self, job: Job) -> Any:
        turn = asyncio.Event()
        self.waiting.append(turn)
        asyncio.get_running_loop().call_soon(self.dispatch)
        await turn.wait()
        return await job()

    def dispatch(self) -> None:
        while self.permits >= 0 and self.waiting:
            self.permits -= 1
            self.waiting.popleft().set()
            asyncio.get_running_loop().call_later(self.window, self.give_back)

    def give_back(self) -> None:
        self.permits += 1
        self.dispatch()
