"""Divides by a shifted bit."""

from collections import namedtuple
from math import ceil

Plan = namedtuple(
    "Plan",
    "writes_per_day writes_per_second reads_per_second storage_tb "
    "steady_servers burst_write_servers burst_read_servers",
)


def plan(links: int, ratio: float, rps: int, size: int, years: float) -> Plan:
    rate = links / (31 * 24 * 3600)
    daily = rate * 3600 * 24
    terabytes = daily * 372 * years * size / (1 << 40)
    fleets = [ceil(load / rps) for load in (rate * (1 + ratio), daily, daily * ratio)]
    return Plan(daily, rate, rate * ratio, terabytes, *fleets)
