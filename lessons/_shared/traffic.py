"""Seeded traffic that visits the places where limiters break."""

import math
import random
from collections.abc import Callable, Iterator

from grader.checks import History, Setup, call

Y, N = True, False
# Times on this grid are exact in floats, in milliseconds and in microseconds.
GRID = 1 / 8

Arguments = Callable[[random.Random], tuple[object, ...]]


def per_window(limit: int, window: float) -> tuple[int, float]:
    """The pace of a window, for a search."""
    return limit, window


def per_second(capacity: int, rate: float) -> tuple[int, float]:
    """The pace of a bucket, for a search."""
    return capacity, capacity / rate if rate else math.inf


def moments(rng: random.Random, start: float, size: int, period: float) -> Iterator[float]:
    """Call times for a limiter that admits about `size` requests in `period` seconds, without end."""
    now, ticks = start, max(round(period / GRID), 1)
    while True:
        pause = rng.choice(
            [
                GRID * rng.randint(1, max(ticks // size, 1) * 2),  # about one request's worth
                GRID * rng.randint(1, ticks),  # part of a period
                period,  # exactly one period
                period - now % period,  # on to the next edge
                max(period - now % period - GRID, GRID),  # to just before it
                period * rng.randint(2, 4) + GRID * rng.randint(0, ticks),  # a long idle spell
            ]
        )
        now += round(pause / GRID) * GRID
        poll = GRID * rng.choice([1, 1, 2, 3, max(ticks // size // 2, 1)])
        count, gap = rng.choice([(1, 0), (rng.randint(1, size), 0), (size + 2, 0), (size + 6, poll)])
        for _ in range(count):
            yield now
            now += gap


def mixed(
    setup: Setup,
    size: int,
    period: float,
    args: Arguments = lambda rng: (),
    calls: int = 70,
    seed: int = 0,
    servers: int = 1,
) -> History:
    """Bursts, fast polling, exact edges and long pauses. `args` draws the arguments of each call."""
    rng = random.Random(f"{setup} {seed}")
    times = moments(rng, setup.at, size, period)
    steps = [call(*args(rng), at=next(times), on=rng.randrange(servers)) for _ in range(calls)]
    return History([setup] * servers, steps)
