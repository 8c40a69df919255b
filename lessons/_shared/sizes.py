"""How large to make a case."""

# A fault that waits for more calls than this takes too long to show, one call at a time.
LONGEST_RUN = 10_000


def past_own_numbers(search, span, usual: int) -> int:
    """`usual`, or enough within `span` to pass every count that stands in the student's source.

    So right code that is slow at large sizes meets them only if it names one.
    """
    return min(max([usual, *(int(number) + 2 for number in search.numbers() if number < span.most)]), span.most)


def long_run(numbers, usual: int) -> int:
    """How many times to repeat a call, so as to pass every count among the student's own `numbers`."""
    return max([usual, *(int(number) + 2 for number in numbers if number <= LONGEST_RUN)])


def own_values(numbers, span) -> list:
    """Each of the student's own `numbers` that lies in `span`, and a value just past it."""
    inside = [number for number in numbers if span.least <= number <= span.most]
    past = (span.nearest(value) for it in inside for value in (it, it + span.step if span.step else it * 1.25))
    return list(dict.fromkeys(past))


def values_to_try(numbers, span) -> list:
    """The plainest first."""
    return list(dict.fromkeys([*span.edges, span.awkward, *own_values(numbers, span)]))
