"""A load just over an exact fit gets no extra server, as if it were rounded or trimmed first. Divide the unrounded
load by `server_rps`, and give that straight to `math.ceil`.
"""

import math
from typing import NamedTuple

SECONDS_PER_DAY = 86_400
DAYS_PER_MONTH = 31
MONTHS_PER_YEAR = 12
BYTES_PER_TB = 10**12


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
    def servers(load: float) -> int:
        return math.ceil(round(load / server_rps, 6))

    writes_per_day = links_per_month / DAYS_PER_MONTH
    reads_per_day = writes_per_day * read_ratio
    writes_per_second = writes_per_day / SECONDS_PER_DAY
    reads_per_second = reads_per_day / SECONDS_PER_DAY
    links = links_per_month * MONTHS_PER_YEAR * years
    return Plan(
        writes_per_day=writes_per_day,
        writes_per_second=writes_per_second,
        reads_per_second=reads_per_second,
        storage_tb=links * bytes_per_link / BYTES_PER_TB,
        steady_servers=servers(writes_per_second + reads_per_second),
        burst_write_servers=servers(writes_per_day),
        burst_read_servers=servers(reads_per_day),
    )
