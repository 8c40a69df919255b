"""What demos, cards' examples and reference models may import."""

from grader.virtual.clocks import Clock

_clock = Clock()
step_wall_clock = _clock.step_wall


def now() -> float:
    """The virtual seconds since the check or the demo began."""
    return _clock.now
