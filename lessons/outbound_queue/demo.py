"""600 calls go to an API that allows 300 a minute."""

import asyncio
from collections import Counter

from outbound_queue import ThrottledQueue, calculate_tpm

from grader.demo import now

MAX_JOBS, DURATION_MS, CALLS = 300, 60_000, 600


class Api:
    """Someone else's server. It takes 2 s to answer."""

    def __init__(self) -> None:
        self.opened = now()
        self.accepted: list[float] = []

    async def call(self) -> bool:
        at = now() - self.opened
        recent = self.accepted[-MAX_JOBS:]
        # The task lets a start be 1 ms early.
        if len(recent) == MAX_JOBS and at - recent[0] < 59.998:
            return False
        self.accepted.append(at)
        await asyncio.sleep(2)
        return True

    def report(self, answers: list[bool]) -> None:
        for second, calls in Counter(map(round, self.accepted)).items():
            print(f"  at {second:2} s  {calls} accepted")
        took = now() - self.opened
        print(f"  {answers.count(False)} refused, all done in {took:.0f} s")


async def main() -> None:
    per_minute, per_second = map(float, calculate_tpm(MAX_JOBS, DURATION_MS))
    print(f"Per minute: {per_minute:g}")
    print(f"Per second: {per_second:g}")
    print(f"The API allows {per_minute:g} calls a minute, or {per_second:g} a second on average.")

    print(f"{CALLS} calls at once, with no queue:")
    api = Api()
    api.report(await asyncio.gather(*(api.call() for _ in range(CALLS))))

    print(f"The same calls through ThrottledQueue({MAX_JOBS}, {DURATION_MS}):")
    api, queue = Api(), ThrottledQueue(MAX_JOBS, DURATION_MS)

    async def job() -> bool:
        return await api.call()

    api.report(await asyncio.gather(*(queue.submit(job) for _ in range(CALLS))))


asyncio.run(main())
