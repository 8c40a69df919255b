"""How much traffic, storage and hardware a URL shortener needs."""

import math
from typing import NamedTuple


class Plan(NamedTuple):
    writes_per_day: float
    writes_per_second: float
    reads_per_second: float
    storage_tb: float
    steady_servers: int
    burst_write_servers: int
    burst_read_servers: int


def plan(
    links_per_month: int,
    read_ratio: float,
    server_rps: int,
    bytes_per_link: int,
    years: float,
) -> Plan:
    # 1. Traffic: from a month to a day, and from a day to a second.
    # 2. Storage: every link written in all the years, in TB.
    # 3. Servers: a load in requests a second, over server_rps.
    #    Round these three up, and round nothing else.
    raise NotImplementedError
