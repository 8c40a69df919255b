"""A dataclass of exact fractions, with ceiling division."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Plan:
    writes_per_day: Fraction
    writes_per_second: Fraction
    reads_per_second: Fraction
    storage_tb: Fraction
    steady_servers: int
    burst_write_servers: int
    burst_read_servers: int


def plan(links: int, ratio: float, rps: int, size: int, years: float) -> Plan:
    if min(links, rps, size) < 1 or ratio < 0 or years <= 0:
        raise ValueError("not a service that can be planned")
    writes = Fraction(links, 31)
    reads = writes * Fraction(str(ratio))
    storage = Fraction(links * 12 * size, 10**12) * Fraction(str(years))
    steady = (writes + reads) / 86_400
    return Plan(
        writes, writes / 86_400, reads / 86_400, storage, -(-steady // rps), -(-writes // rps), -(-reads // rps)
    )
