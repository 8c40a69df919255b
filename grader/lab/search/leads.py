"""The scripts that the numbers in a subject's own source suggest."""

import math
from collections.abc import Iterable, Iterator, Sequence

from grader.lab.search.composer import DAY, HORIZON, SMALL, Setting
from grader.lab.search.itinerary import FILLABLE, LONG_RUN, at_length, at_size
from grader.lab.search.script import Script
from grader.lab.search.settings import FEW, Space, largest, refilling, roomy, smallest, spread
from grader.lab.virtual.world import SECOND

# A value from the source is tried with this many values of each other argument.
PARTNERS = 2
# Ticks in a second. The edges already show any that are coarser.
COARSE_TICKS, FINE_TICKS = 10_000, 10**8
MOST_BYTES_OF_NAMES = 2**26
LEAST_GRACE = 1e-4
# Some multiples of each, times its reciprocal, fall short of a whole number.
INEXACT_RECIPROCALS, EDGES_IN_A_ROW = (49, 107, 187), 6
LESS_THAN_THE_TOP = (2, 9, 23, 101)


def around(space: Space, numbers: Iterable[float], words: Sequence[str], longest: int) -> Iterator[Script]:
    """Tries each number as a setting and as a count, just past it, and each word as a name."""
    settings = space.edges()
    if words and (names := space.traffic.names):
        yield space.plan(roomy(settings)).names([it for it in words if len(it) <= names.most])
    for number in numbers:
        yield from (space.plan(it).returning(number) for it in (roomy(settings), *_slowest(settings)))
        for index, span in enumerate(space.spans):
            past = (number, number + (span.step or number / 100), *((0.9 / number,) if span.step < 1 else ()))
            for value in dict.fromkeys(span.nearest(it) for it in past if span.least <= it <= span.most):
                found = space.having(index, value, PARTNERS)
                yield from (space.plan(it).thresholds() for it in found if space.is_quick(it))
                if large := [it for it in found if not space.is_quick(it)]:
                    yield from at_size(space, large, thorough=value != number, longest=longest)
        if space.traffic.servers == 1:
            yield from _as_time_unit(space, number, settings)
            yield from _as_grace(space, number, settings)
            yield from _as_least_gain(space, number)
            yield from _as_idle_time(space, number, settings)
            yield from _as_count_of_periods(space, number, settings)
            yield from _as_bytes_of_names(space, number, settings)
        # On servers, the edges leave too few calls for a long run.
        if (LONG_RUN if space.traffic.servers == 1 else 3 * FEW) <= number < longest:
            yield from at_length(space, int(number) + FEW, settings)


def past_thresholds(space: Space, counts: Iterable[float]) -> Iterator[Script]:
    """Code that compares something with a count may change its ways beyond it. So these get there, and then probe."""
    settings = space.edges()
    few = [it for it in settings if it.size <= FEW]
    for count in (int(it) + FEW for it in counts):
        if space.traffic.names and count < space.users + FEW:
            crowd = min(count, space.users - 1)
            for setting in spread(smallest([it for it in settings if it.size > SMALL]), (10,)):
                yield space.plan(setting).light_user(crowd)
            for setting in _slowest(settings):
                yield space.plan(setting).long_absence(0.9 * setting.period * SECOND, crowd)
        yield from (space.plan(it).staggered() for it in spread(refilling(_of_size(space, count + FEW)), (1e7, 1)))
        for setting in spread(largest(few), (10,)):
            yield from space.plan(setting).thresholds().floods(count)


def at_the_limits(space: Space) -> Iterator[Script]:
    """Only the largest sizes show a weight that is slightly wrong, or a product that overflows."""
    fillable = [it for it in refilling(space.edges()) if not space.is_quick(it) and it.size <= FILLABLE]
    if large := largest([it for it in fillable if 5 * it.period * SECOND < HORIZON]):
        yield space.plan(max(large, key=lambda it: it.period)).ebb()


def flat_out(space: Space) -> Iterator[Script]:
    """Code may cap the rate, or what one refill brings. In a small limiter, rounding hides that."""
    if large := largest([it for it in refilling(space.edges()) if not space.is_quick(it) and it.size <= LONG_RUN]):
        yield space.plan(min(large, key=lambda it: it.period)).skipping(0)


def among_others(space: Space, counts: Iterable[float]) -> Iterator[Script]:
    """Objects may share a table that has only so many places, or share whatever is large."""
    for count in (int(it) + FEW for it in counts):
        several = spread([it for it in space.edges() if 2 < it.size <= FEW], (10,))
        yield from (space.plan(it).beside_others(count) for it in several)
        yield from (space.plan(it).beside_others(FEW) for it in spread(_of_size(space, count), (10,)))


def near_the_top(space: Space) -> Iterator[Script]:
    """A float that is added to on each call goes wrong at only some of the largest sizes."""
    top = max((it.size for it in space.edges() if it.size <= FILLABLE and not space.is_quick(it)), default=0)
    for less in LESS_THAN_THE_TOP if top > LONG_RUN else ():
        yield from (space.plan(it).brim() for it in spread(_of_size(space, top - less), (10,)))


def exactly(space: Space, counts: Iterable[float]) -> Iterator[Script]:
    """Calls on the very edges of windows of whole seconds, at a small size and past each count."""
    for index, span in enumerate(space.spans):
        for seconds in (it for it in INEXACT_RECIPROCALS if span.step < 1 and span.least <= it <= span.most):
            yield from (space.plan(it).on_whole_seconds(EDGES_IN_A_ROW) for it in space.having(index, seconds, 1))
    for count in counts:
        whole = [it for it in _of_size(space, int(count) + FEW) if it.period % 1 == 0]
        yield from (space.plan(it).on_whole_seconds(2) for it in spread(whole, (0.01,)))


def _of_size(space: Space, size: int) -> list[Setting]:
    """Settings that take this many calls to fill."""
    whole = [at for at, span in enumerate(space.spans) if span.step == 1 and size <= span.most]
    return [] if space.traffic.costs else [it for at in whole for it in space.having(at, space.spans[at].nearest(size))]


def outlasting(space: Space, counts: Iterable[float]) -> Iterator[Script]:
    """More calls than each count, at which a counter of calls would wrap."""
    settings = space.edges()
    setting = roomy(settings)
    for count in counts:
        yield space.plan(setting).polling(int(count) + FEW, every=0)
        for several in spread([it for it in refilling(settings) if 1 < it.size <= FEW], (0.7,)):
            yield space.plan(several).steady(int(count * 1.1) + SMALL, 0.93)


def _slowest(settings: list[Setting]) -> list[Setting]:
    """The one that is quickest to fill and slowest to refill, if any refills."""
    return spread(smallest([it for it in refilling(settings) if 0 < it.size <= FEW]), (1e7,))


def _as_time_unit(space: Space, number: float, settings: list[Setting]) -> Iterator[Script]:
    """Code may count time in ticks. Coarse ones lose a part of each gap, and fine ones overflow in a long wait."""
    ticks = max(number, 1 / number)
    fillable = [it for it in settings if space.is_quick(it) or it.size <= FILLABLE]
    if ticks >= FINE_TICKS and (timed := refilling(fillable)):
        yield space.plan(max(timed, key=lambda it: (it.period, it.size))).brim()
    if COARSE_TICKS <= ticks < FINE_TICKS:
        # Each poll loses most of a tick, until that is more than rounding.
        polls, every = round(3 * space.traffic.slack * ticks / SECOND), round(0.99 * SECOND / ticks)
        for index, span in enumerate(space.spans):
            if span.step:
                continue
            slow = space.having(index, span.nearest(SECOND / (1.5 * polls * every)), partners=1)
            yield from (space.plan(it).polling(polls, every) for it in slow)
            # Gaps just under and just over a whole number of ticks.
            for gap in 1000.99, 1000.01:
                if found := [it for it in space.having(index, span.nearest(ticks / gap)) if it.size <= FILLABLE]:
                    yield space.plan(max(found, key=lambda it: it.size)).brim()


def _as_grace(space: Space, number: float, settings: list[Setting]) -> Iterator[Script]:
    """Code may take a call that is this near a threshold, in seconds or as a share of the wait, to be on it."""
    if (grace := min(number, 1 / number)) >= LEAST_GRACE:
        for setting in spread([it for it in refilling(settings) if 1 < it.size <= FEW], (1, 600)):
            yield from (space.plan(setting).just_off(0.9 * it * SECOND) for it in (grace, grace * setting.gap))


def _as_least_gain(space: Space, tokens: float) -> Iterator[Script]:
    """Code may drop a refill that is smaller than this. So each millisecond brings a little less."""
    for index, span in enumerate(space.spans):
        if not span.step and span.least <= (rate := 900 * tokens) < 1:
            yield from (space.plan(it).polling(SMALL) for it in space.having(index, rate, partners=1))


def _as_idle_time(space: Space, seconds: float, settings: list[Setting]) -> Iterator[Script]:
    """Code may forget whoever has been away for this long."""
    pause = seconds * SECOND + DAY
    if space.traffic.names and 2 * DAY <= pause < HORIZON:
        slower = [it for it in settings if it.size <= LONG_RUN and it.period * SECOND > pause]
        if slower:
            setting = min(slower, key=lambda it: (math.isinf(it.period), it.size))
            yield space.plan(setting).long_absence(pause, min(LONG_RUN, space.users - 1))


def _as_count_of_periods(space: Space, count: float, settings: list[Setting]) -> Iterator[Script]:
    """A window's number may wrap at this count. If it is large, only short windows get there within the horizon."""
    longest = HORIZON / SECOND / (2 * count + 2)
    if not space.traffic.aligned or roomy(settings).period <= longest:
        return
    if short := [it for it in settings if it.period < longest and space.is_quick(it)]:
        yield space.plan(max(short, key=lambda it: (it.period, -it.size))).returning(count)


def _as_bytes_of_names(space: Space, size: float, settings: list[Setting]) -> Iterator[Script]:
    """A table may be capped by what its names weigh."""
    if (names := space.traffic.names) and FEW < names.most < size <= MOST_BYTES_OF_NAMES:
        name = "x" * (names.most - len(str(space.users)))
        yield space.plan(roomy(settings)).crowd(min(int(size / len(name)) + FEW, space.users), name=name)
