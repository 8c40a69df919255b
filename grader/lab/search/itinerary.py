"""The scripts that every subject is given: which plans are played, and on which settings."""

import math
import random
from collections.abc import Iterator, Sequence

from grader.lab.search.composer import DAY, HORIZON, MILLISECOND, SMALL, Setting
from grader.lab.search.edges import awkward_values, rarer_names, scattered_value
from grader.lab.search.script import Script
from grader.lab.search.settings import FEW, Space, largest, refilling, roomy, smallest, spread

# Past the round thousand at which code likes to tidy up.
LONG_RUN = 1100
# A limiter that admits more than this at once is filled only if its requests have costs.
FILLABLE = 20_000
SCATTERED_SETTINGS = 40


def edges(space: Space) -> Iterator[Script]:
    """The quickest and plainest come first."""
    settings = space.edges()
    small = [it for it in settings if it.size <= FEW]
    paired = space.paired(settings)
    for number, setting in enumerate(it for it in paired if space.is_quick(it)):
        yield space.plan(setting).thresholds(number)
    if names := space.traffic.names:
        yield space.plan(roomy(settings)).names(names.edges)
    timed = [it for it in small or settings[:1] if math.isfinite(it.period) and space.is_quick(it)]
    several = [it for it in timed if it.size > 1] or timed
    for setting in spread(several, (1, 600, 0.3, 0.01)):
        yield space.plan(setting).polling(40)
    for setting in spread(several, (0.3, 1e-3)):
        yield space.plan(setting).polling(40, MILLISECOND * 7 // 5)
    for setting in spread(timed, (3,)) + spread(several, (1,)):
        yield space.plan(setting).on_the_edge()
    for setting in spread(several, (0.7, 0.1, 30, 1e7)):
        yield space.plan(setting).mixed(25)
    if space.traffic.costs:
        for setting in spread([it for it in settings if SMALL < it.size < LONG_RUN], (600, 0.3, 1e-5)):
            yield space.plan(setting).sipping(40)
            yield space.plan(setting).steady(40, 0.3)
    yield from at_length(space, LONG_RUN, settings)
    sizes = sorted({it.size for it in settings if not space.is_quick(it)})
    # Filling the largest that can be filled passes through the sizes below it.
    for size in sorted({*sizes[:1], *[it for it in sizes if it <= FILLABLE][-1:], *sizes[-1:]}):
        yield from at_size(space, [it for it in settings if it.size == size], thorough=size < LONG_RUN)
    if names:
        yield space.plan(roomy(settings)).crowd(space.users)


def corners(space: Space, words: Sequence[str]) -> Iterator[Script]:
    """The longest waits and pauses, numbers with many digits, and what only a rare history shows."""
    settings = space.edges()
    plainest = roomy(settings)
    if names := space.traffic.names:
        yield space.plan(plainest).names(rarer_names(names.most, words))
    # Calls on servers are too slow for the rest.
    if space.traffic.servers > 1:
        return
    yield space.plan(plainest).start()._replace(has_forerunners=True)
    far = space.settings([[span.edges[0], span.least, span.most, *awkward_values(span)] for span in space.spans])
    for number, setting in enumerate(it for it in far if space.is_quick(it)):
        yield space.plan(setting).thresholds(number)
        yield space.plan(setting).far_ends(HORIZON - DAY)
    timed = refilling(settings)
    if few := [it for it in timed if it.size <= FEW]:
        for setting in spread(largest(few), (1e7, 600, 1)):
            yield space.plan(setting).staggered()
            yield space.plan(setting).light_then_heavy()
        for setting in spread([it for it in few if it.size > 1 and it.period % 0.5], (0.7,)):
            yield space.plan(setting).mixed(25, start=HORIZON - DAY)
        for setting in spread(few, (600, 0.03)) if space.traffic.aligned else ():
            yield space.plan(setting).skipping(HORIZON - DAY)
    if space.traffic.costs:
        for setting in spread(largest(timed), (0.1,)):
            yield space.plan(setting).topping_up(SMALL)
    if names and (single := [it for it in timed if it.size == plainest.size]):
        yield space.plan(*spread(single, (1e7,))).almost_back(min(LONG_RUN, space.users - 1))
    if large := [it for it in timed if not space.is_quick(it) and it.size <= LONG_RUN]:
        slowest = max(large, key=lambda it: it.period * it.size)
        yield space.plan(slowest).trickle()
        for setting in spread(smallest(large), (1e7,)):
            yield space.plan(setting).far_ends(HORIZON - DAY)


def scattered(space: Space) -> Iterator[Script]:
    """Settings from all over the ranges, for arithmetic that is wrong only for one value in ten."""
    rng = random.Random(0)
    for number in range(SCATTERED_SETTINGS):
        small = not space.traffic.costs or number % 2 == 0
        for setting in space.settings([[scattered_value(span, rng, small)] for span in space.spans]):
            if setting.size <= SMALL or space.is_quick(setting):
                yield space.plan(setting).refilled()


def scaled(space: Space, index: int, value: float) -> Script:
    """A short script in which one argument has this value, and the others are plain."""
    values = [value if at == index else span.edges[0] for at, span in enumerate(space.spans)]
    plan = space.plan(setting := space.setting(values))
    return plan.brim() if space.is_quick(setting) else plan.start()


def at_length(space: Space, calls: int, settings: list[Setting]) -> Iterator[Script]:
    few = [it for it in settings if 1 < it.size <= FEW] or settings[:1]
    for setting in spread(few, (max(calls / 100, 600),)):
        yield space.plan(setting).polling(calls)
    for setting in spread(refilling(few), (0.7,)):
        yield space.plan(setting).steady(calls, setting.size * 1.07)
        yield space.plan(setting).steady(SMALL, 0.41)
        if calls > LONG_RUN:
            yield space.plan(setting).steady(calls * 11 // 10, 0.93)
    if space.traffic.names:
        yield space.plan(roomy(settings)).crowd(min(calls, space.users * 2 // 3), periods=2)


def at_size(space: Space, settings: list[Setting], thorough: bool, longest: int = FILLABLE) -> Iterator[Script]:
    """Settings of one size, which takes many calls to fill."""
    # At the largest sizes, it is the slowest pace that overflows something.
    (setting,) = spread(settings, (1e7 if settings[0].size > LONG_RUN else 0.3,))
    # This much is played even when too few calls are left to fill it.
    yield space.plan(setting).start()
    if setting.size > longest:
        return
    yield space.plan(setting).brim()
    if thorough and math.isfinite(setting.period):
        yield space.plan(setting).swelling()
        yield from (space.plan(it).brim() for it in spread(settings, (1e-5, 1e7)) if it is not setting)
