"""Judges memory by the size of what the subject keeps, round after round."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from grader.evidence import Excerpt, Table
from grader.lab.failures import Failure
from grader.lab.memory.heap import LARGEST_CACHE
from grader.lab.meter import meter
from grader.lab.search.script import Run, Script
from grader.lab.stage import Stage
from grader.lab.timelines.history import PLAIN_CALL, Setup, Step, format_time
from grader.lab.virtual.world import nanoseconds

if TYPE_CHECKING:
    from grader.lab.search.rig import Rig

SLACK_BYTES = 1024
SLACK_SHARE = 0.25
# Half of the rounds outlast a batch of 1,000 calls. A prime number of calls keeps out of step with such batches.
ROUNDS, CALLS_PER_ROUND, CALLS_PER_GLANCE = 22, 101, 41
# A constant in the source may be the size of a cache, which gets this many calls for each entry to show that it is.
CALLS_PER_ENTRY, CACHES_TRIED = 6, 3
DAY = 86_400
# Tidying up when this many entries have gathered counts as a batch, even if they took more calls to gather.
LARGEST_BATCH = 1024
LARGEST_SWEEP = 2048
VARIABLES_SHOWN = 10
KEEPS_GROWING = "Memory should level off, but yours keeps growing."


class Gauge(NamedTuple):
    slack: int
    unit: int
    heading: str
    symptom: str
    counts_allocations: bool = False
    advice: str = ""


HELD = Gauge(SLACK_BYTES, 1, "bytes kept", "grows")
# Counting every allocation also counts the interpreter's own small stores, so it is coarser.
ALLOCATED = Gauge(
    4096, 1024, "KiB kept", "grows elsewhere", True, "It is not in your object: look in files, and in other modules."
)
# Over a few calls, a leak is smaller than the garbage that the coarser gauge lets lie.
EXACTLY = ALLOCATED._replace(slack=0)


class Footprint:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage

    def kept_text(self, subject: object) -> list[str]:
        """Every string that `subject`, or its module, still holds."""
        return self._stage.kept_text(subject)

    def state_of(self, subject: object) -> dict[str, str]:
        return self._stage.state_of(subject)

    def stays_level(
        self,
        subject: object,
        play_round: Callable[[int], object],
        rounds: int = 12,
        also: Callable[[], int] = int,
        newcomers: int = 0,
    ) -> None:
        """Fails when the later rounds leave `subject` clearly larger than the earlier ones did.

        `also` counts bytes that are kept somewhere else. `newcomers` come in each round, and may go in batches.
        """
        __tracebackhide__ = True
        sizes = [self._stage.size_of(subject) + also()]

        def play_next() -> None:
            meter.renew()
            play_round(len(sizes) - 1)
            sizes.append(self._stage.size_of(subject) + also())

        for _ in range(rounds):
            play_next()
        if _grows(sizes, SLACK_BYTES):
            caption = " ".join((play_round.__doc__ or "The same traffic, round after round.").split())
            table, held = _table(caption, "after round", 1, sizes), _holdings(self._stage.state_of(subject))
            if not (newcomers and self._levels_off_later(sizes, play_next, newcomers)):
                raise Failure(table, KEEPS_GROWING, *held, symptom="grows")

    def _levels_off_later(self, sizes: list[int], play_next: Callable[[], None], newcomers: int) -> bool:
        """A constant in the source may be how many calls or entries set off a sweep. This waits for two of those."""
        numbers = self._rig.hints().numbers
        batch = max((it for it in numbers if type(it) is float and 0 < it <= LARGEST_SWEEP), default=0)
        rounds = 2 * (int(batch) // newcomers + 2)
        while len(sizes) <= rounds:
            play_next()
            if 2 * (sizes[-1] - sizes[0]) < max(sizes) - sizes[0]:
                rounds = min(rounds, 2 * len(sizes))
        return not _grows(sizes, SLACK_BYTES)

    def stays_level_when_called(
        self, setup: Setup, call: Step = PLAIN_CALL, *, every: float, burst: int = 1, may_be_slow: bool = False
    ) -> None:
        """The same for one call, made again and again. It sees all that Python allocates, and lets a cache fill."""
        __tracebackhide__ = True
        caption = f"{setup} gets {'a call' if burst == 1 else f'{burst} calls at once'} every {format_time(every)}"
        traffic = partial(_repeated, call.args, nanoseconds(every), burst)
        for gauge in HELD, ALLOCATED:
            measure = partial(self._measure, setup, call, traffic, gauge)
            if gauge.counts_allocations and _hardly_allocates(partial(self._measure, setup, call, traffic, EXACTLY)):
                return
            sizes = measure(ROUNDS * CALLS_PER_ROUND, CALLS_PER_ROUND, is_large=may_be_slow)
            if len(sizes) <= ROUNDS:
                return
            if _grows(sizes, gauge.slack):
                held = [] if gauge.counts_allocations else _holdings(self._rig.state())
                if self._fills_a_cache(measure, gauge):
                    return
                table = _table(caption, "calls", CALLS_PER_ROUND, [it // gauge.unit for it in sizes], gauge.heading)
                raise Failure(table, f"{KEEPS_GROWING} {gauge.advice}".strip(), *held, symptom=gauge.symptom)

    @cached_property
    def _rig(self) -> "Rig":
        return self._stage.rig()

    def _fills_a_cache(self, measure: Callable[..., list[int]], gauge: Gauge) -> bool:
        """Whether memory stops growing, and then stays up. One that falls again was just tidied too seldom."""
        numbers = self._rig.hints().numbers
        bounds = {it for it in numbers if type(it) is float and CALLS_PER_ROUND < it <= LARGEST_CACHE and it != DAY}
        for bound in sorted(bounds)[-CACHES_TRIED:]:
            length = max(int(bound) * CALLS_PER_ENTRY // ROUNDS, 2 * CALLS_PER_ROUND)
            sizes = measure(ROUNDS * length, length, is_large=True)
            if len(sizes) > ROUNDS and not _grows(sizes, gauge.slack):
                return bound <= LARGEST_BATCH or 2 * (min(sizes[ROUNDS // 2 :]) - sizes[0]) > max(sizes) - sizes[0]
        return False

    def _measure(
        self,
        setup: Setup,
        call: Step,
        traffic: Callable[[int], tuple[Run, ...]],
        gauge: Gauge,
        calls: int,
        length: int,
        is_large: bool = False,
    ) -> list[int]:
        """The size once the object is made, and then after each round of `length` calls."""
        from grader.lab.search.transport import Transport, raise_if_stopped

        rig = self._rig
        script = Script((setup,), traffic(calls), is_large=is_large)
        transport = Transport(rig, call, script)
        size = partial(rig.allocated, gauge.slack // 2) if gauge.counts_allocations else rig.size
        rig.count_allocations(gauge.counts_allocations)
        try:
            sizes, done = [size()], 0
            for _, played in transport.pieces(min(length, CALLS_PER_ROUND)):
                if played.out_of_steps:
                    break
                raise_if_stopped(played.answers[-1])
                done += len(played.answers)
                if done >= len(sizes) * length:
                    sizes.append(size())
            return sizes
        finally:
            rig.count_allocations(False)


def _repeated(args: tuple[object, ...], gap: int, burst: int, calls: int) -> tuple[Run, ...]:
    if burst == 1:
        return (Run(0, args, calls, gap),)
    return tuple(Run(done // burst * gap, args, min(burst, calls - done)) for done in range(0, calls, burst))


def _hardly_allocates(measure: Callable[..., list[int]]) -> bool:
    """Counting allocations is slow, so the full count is only for code that keeps some bytes for each call."""
    _, first, second, third = measure(3 * CALLS_PER_GLANCE, CALLS_PER_GLANCE)
    return min(third - second, second - first) < 3 * CALLS_PER_GLANCE


def _grows(sizes: Sequence[int], slack: int) -> bool:
    """The first size is from before any round. Peaks are compared, so tidying up only now and then passes."""
    half = 1 + (len(sizes) - 1) // 2
    early, late = max(sizes[1:half]), max(sizes[half:])
    return late - early > max(slack, SLACK_SHARE * (early - sizes[0]))


def _holdings(state: dict[str, str]) -> list[Excerpt]:
    lines = tuple(f"{name} = {text}"[:200] for name, text in state.items())
    return [Excerpt("After the last round, yours holds", lines[:VARIABLES_SHOWN])] if lines else []


def _table(caption: str, heading: str, scale: int, sizes: Sequence[int], unit: str = "bytes kept") -> Table:
    rounds = len(sizes) - 1
    shown = sorted({1, rounds // 3 + 1, 2 * rounds // 3 + 1, rounds})
    rows = tuple((f"{number * scale:,}", f"{sizes[number]:,}") for number in shown)
    return Table(caption, (heading, unit), rows, (len(rows) - 1,))
