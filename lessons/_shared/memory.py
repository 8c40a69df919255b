"""The traffic under which a window's memory must stay level. `limiter` takes a limit and a window."""

from grader.checks import Subject
from lessons._shared.creep import GAPS

DAY = 86_400
# Right code may take a step for each window that it has missed.
MOST_WINDOWS_MISSED = 4096
LARGEST_CACHE = 100_000
WINDOWS_PER_ROUND = 2000


def level_under_a_flood(footprint, limiter: Subject, limit: int) -> None:
    """All the calls fall in one window."""
    footprint.stays_level_when_called(limiter(limit, 7 * DAY), every=0.125)


def level_as_windows_pass(footprint, limiter: Subject) -> None:
    """First every window has calls, with some denied and then with none. Then days go by, and whole windows pass
    between calls, each of which fills the limiter or leaves it room. Last, the denials too are days apart."""
    for limit in 2, 5:
        footprint.stays_level_when_called(limiter(limit, 60), every=25)
    for limit, window in (1, 30_000), (5, 30_000), (1, 250_000):
        footprint.stays_level_when_called(limiter(limit, window), every=100_000)


def level_after_long_pauses(footprint, search, limiter: Subject) -> None:
    """Code that tidies up only so many windows back leaks when more go by."""
    if counts := [number for number in search.numbers() if 2 < number <= MOST_WINDOWS_MISSED]:
        setup = limiter(5, round(100_000 / (max(counts) + 3.3)))
        footprint.stays_level_when_called(setup, every=100_000, may_be_slow=True)


def level_to_the_bit(footprint, search, clock, driver, kind) -> None:
    """A leak of one bit at a time needs a far longer run to show. `kind` is the student's class."""
    if not driver.creeps(kind):
        return
    limiter = kind(1, 1)

    def play(_):
        """With a limit of 1 and a window of 1 s, each round has 2,000 calls that pass and 2,000 that are denied."""
        clock.call_after(GAPS * WINDOWS_PER_ROUND, limiter.try_acquire)

    # Any cache has filled by half time.
    cache = max([10_000, *(int(number) for number in search.numbers() if number <= LARGEST_CACHE)])
    footprint.stays_level(limiter, play, rounds=2 * (cache // WINDOWS_PER_ROUND + 1))
