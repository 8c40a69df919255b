import math
import random
from decimal import Decimal
from fractions import Fraction
from itertools import islice, product
from numbers import Real

from grader.checks import Failure, Table, behaviour, main_point, output

DAY = 86_400
ONE_A_SECOND = 31 * DAY  # links a month
BILLIONTH = Fraction(1, 10**9)
EXAMPLE = 100_000_000, 200, 64_000, 500, 100

RATES = "writes_per_day", "writes_per_second", "reads_per_second"
BURST = "burst_write_servers", "burst_read_servers"
SERVERS = "steady_servers", *BURST
FIELDS = *RATES, "storage_tb", *SERVERS


def exact(*arguments):
    """The reference: each field as a fraction, with the server counts not yet rounded."""
    links, ratio, rps, size, years = map(Fraction, arguments)
    writes, reads = links / 31, links / 31 * ratio
    storage = links * 12 * years * size / 10**12
    values = writes, writes / DAY, reads / DAY, storage, (writes + reads) / DAY / rps, writes / rps, reads / rps
    return dict(zip(FIELDS, values, strict=True))


def is_number(value):
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def agrees(field, yours, right, fit_binds):
    if field not in SERVERS:
        return is_number(yours) and math.isclose(yours, right, rel_tol=1e-9)
    if type(yours) is int and yours == math.ceil(right):
        return True
    blur = 0 if fit_binds and right.denominator == 1 else right * BILLIONTH
    return is_number(yours) and isinstance(yours, int) and math.ceil(right - blur) <= yours <= math.ceil(right + blur)


def shown(value):
    if not is_number(value):
        return repr(value)
    return f"{value:,}" if isinstance(value, int) else f"{float(value):,.11}"


def judge(student, fields, *cases):
    for arguments in cases:
        called = f"plan({', '.join(f'{argument:_}' for argument in arguments)})"
        result, right = student.plan(*arguments), exact(*arguments)
        if missing := [field for field in fields if not hasattr(result, field)]:
            raise Failure(
                f"`{called}` must return a `Plan` with the field `{missing[0]}`. "
                + ("Yours returns `None`." if result is None else f"Your `{type(result).__name__}` has no such field."),
                symptom=(result is None, missing),
            )
        yours = {field: getattr(result, field) for field in fields}
        links, ratio, *_ = arguments
        fit_binds = links % ONE_A_SECOND == ratio % 1 == 0 and links * (1 + ratio) < 2**53
        if wrong := [field for field in fields if not agrees(field, yours[field], right[field], fit_binds)]:
            rows = tuple((f, shown(math.ceil(right[f]) if f in SERVERS else right[f]), shown(yours[f])) for f in fields)
            table = Table(called, ("field", "expected", "yours"), rows, marked=tuple(map(fields.index, wrong)))
            notes = [f"`{f}` should be {shown(right[f])} rounded up, as an `int`." for f in wrong if f in SERVERS]
            raise Failure(table, *notes[:1], symptom=(called, [(f, shown(yours[f])) for f in wrong]))


@behaviour
def test_writes(student):
    """Writes are spread over 31 days of 86,400 s, unrounded."""
    judge(student, RATES[:2], EXAMPLE, (2 * ONE_A_SECOND, 1, 10, 100, 1), (1, 1, 1, 1, 1))


@behaviour
def test_reads(student):
    """There are read_ratio reads for each write."""
    judge(student, RATES[2:], EXAMPLE, *((1_000_000, ratio, 10, 100, 1) for ratio in (1, 2.5, 0.1, 0)))


@behaviour
def test_storage(student):
    """Storage holds every link of all the years, in TB."""
    judge(student, ("storage_tb",), EXAMPLE, (1000, 5, 10, 123, 1), (10**9, 0, 10, 2048, 0.5), (10**6, 1, 10, 80, 2.3))


@behaviour
@main_point
def test_burst(student):
    """Burst servers carry a day's traffic in one second."""
    # 31,001 links a month are a hair over 1,000 a day. Rounding them early loses a server.
    judge(student, BURST, EXAMPLE, (31_001, 3, 1000, 500, 1), (100, 2, 1000, 500, 1), (10**6, 0.3, 70, 500, 1))


@behaviour
@main_point
def test_steady(student):
    """Steady servers carry the writes and reads together."""
    cases = [(3 * ONE_A_SECOND, ratio, 10, 500, 1) for ratio in (1, 3, 20, 0)]
    judge(student, SERVERS[:1], EXAMPLE, *cases, (ONE_A_SECOND + 1000, 3, 2, 500, 1))


@behaviour
def test_exact_fit(student):
    """An exact fit needs no extra server, and no load needs none."""
    # Every step is exact in floats here, whether it goes by way of the day or of the second.
    judge(student, SERVERS, (4 * ONE_A_SECOND, 255, 512, 500, 1), (ONE_A_SECOND, 127, 128, 500, 1))
    judge(student, BURST, (1_000_000, 0, 100, 500, 1))


@behaviour
def test_just_over(student):
    """The smallest load left over needs one more server."""
    # Four parts in a billion over an exact fit, just outside what the task forgives.
    judge(student, BURST, (31 * 250_000_001, 1, 250_000_000, 500, 1))
    judge(student, SERVERS[:1], (100 * ONE_A_SECOND + 1, 1, 200, 500, 1))


@behaviour
def test_any_size(student):
    """Every field is right for services of any size."""
    rng = random.Random(0)

    def draw(digits):
        ratio = rng.choice([rng.randint(1, 1000), rng.randint(1, 99) / 10])
        years = rng.choice([rng.randint(1, 200), rng.randint(1, 99) / 10])
        return rng.randint(1, 10**digits), ratio, rng.randint(1, 10 ** rng.randint(1, 6)), rng.randint(1, 5000), years

    judge(student, FIELDS, *(draw(digits) for digits in range(3, 13) for _ in range(6)))


@behaviour
def test_ranges(student, search, ranges):
    """Every field is right over the whole of the fine print's ranges."""
    rng = random.Random(0)
    spans = ranges.links_per_month, ranges.read_ratio, ranges.server_rps, ranges.bytes_per_link, ranges.years
    judge(student, FIELDS, *product(*((span.least, span.most) for span in spans)))
    judge(student, FIELDS, (1, 1 / 7, 3, 1, 1 / 7))
    for place, span in enumerate(spans):
        own = (span.nearest(number * factor) for number in search.numbers() for factor in (1, 1.01))
        values = dict.fromkeys([*span.edges, *own])
        judge(student, FIELDS, *((*EXAMPLE[:place], value, *EXAMPLE[place + 1 :]) for value in values))
    # Numbers that use all their digits, and ones just beside a round number. Tidying either changes the answer.
    for place, span in enumerate(spans):
        untidy = [span.least * (span.most / span.least) ** rng.random() for _ in range(20)]
        beside = [edge * (1 + sign * 10.0**-digits) for edge in span.edges for sign in (1, -1) for digits in (4, 6, 8)]
        values = dict.fromkeys(min(max(it, span.least), span.most) for it in untidy + beside)
        values = dict.fromkeys(map(round, values)) if span.step else values
        judge(student, FIELDS, *((*EXAMPLE[:place], value, *EXAMPLE[place + 1 :]) for value in values))
    # Exact fits in numbers whose reciprocals are not exact.
    for rps in range(3, 110):
        judge(student, SERVERS, (rps * rng.randint(1, 60) * ONE_A_SECOND, rng.randint(0, 20), rps, 500, 1))
    # Exact fits where only the whole load divides by server_rps, and neither the writes nor the ratio does.
    for rps in range(3, 30):
        links, ratio = rng.randint(1, 60) * ONE_A_SECOND, rps * rng.randint(1, 60)
        judge(student, SERVERS, (links, ratio - 1, rps, 500, 1), (links, ratio, rps * rng.choice([1, 9, 25]), 500, 1))
    # Few of those blur if the division comes before the ratio, so these are picked to.
    for seconds, less in (1, 1), (DAY, 0):
        fits = ((writes, rps * share, rps) for rps, writes, share in product(range(3, 60), range(1, 30), range(1, 9)))
        blurred = (
            (w, factor, rps) for w, factor, rps in fits if w * seconds / rps * factor > w * seconds * factor // rps
        )
        judge(
            student, SERVERS, *((w * ONE_A_SECOND, factor - less, rps, 500, 1) for w, factor, rps in islice(blurred, 5))
        )
    # Large loads that fit exactly, or miss by three parts in a billion. A whole ratio may come as a float.
    for rps in (rng.randint(2**bits, 2 ** (bits + 1)) for bits in range(6, 18, 2)):
        links = rps * rng.randint(1, ranges.links_per_month.most // ONE_A_SECOND // rps) * ONE_A_SECOND
        for miss in 0, round(links * 3e-9), -round(links * 3e-9):
            judge(student, FIELDS, (links + miss, float(rng.randint(1, 4000)), rps, 500, 1.0))
    # All five untidy at once.
    for _ in range(20):
        judge(student, FIELDS, [it.nearest(it.least * (it.most / it.least) ** rng.random()) for it in spans])


@output
def test_demo(terminal):
    """The demo prints the expected output."""
    terminal.expect_output()
