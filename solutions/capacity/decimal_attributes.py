"""A plain class that works in `Decimal`."""

from decimal import ROUND_CEILING, Decimal


class Plan:
    def __init__(self, links: Decimal, ratio: Decimal, rps: Decimal, size: Decimal, years: Decimal) -> None:
        def fleet(requests_a_month: Decimal, seconds: int) -> int:
            return int((requests_a_month / (31 * seconds * rps)).to_integral_value(ROUND_CEILING))

        self.writes_per_day = links / 31
        self.writes_per_second = self.writes_per_day / 24 / 60 / 60
        self.reads_per_second = self.writes_per_second * ratio
        self.storage_tb = (links * 12 * years * size).scaleb(-12)
        self.steady_servers = fleet(links * (1 + ratio), 86_400)
        self.burst_write_servers = fleet(links, 1)
        self.burst_read_servers = fleet(links * ratio, 1)


def plan(*arguments: float) -> Plan:
    return Plan(*(Decimal(str(argument)) for argument in arguments))
