"""Long and seeded random inputs for the cache and for `newest`, sized by the `numbers` in the student's source.

A step is the arguments of a call: `(key,)` for a `get`, and `(key, value)` for a `put`.
"""

import random

RANDOM_STEPS = 1000
LONGEST_STREAK = 300


def gets(keys):
    return [(key,) for key in keys]


def streaks(rng, keys, lengths):
    """Patterns of up to three calls, each repeated. No two puts have the same value, so a stale one shows."""
    steps, most = [], RANDOM_STEPS + 20 * max(lengths)
    while len(steps) < most:
        pattern = [(rng.choice(keys), rng.random() < 0.5) for _ in range(rng.randint(1, 3))]
        for key, is_put in pattern * (rng.choice(lengths) if rng.random() < 0.1 else 1):
            steps.append((key, len(steps)) if is_put else (key,))
    return steps


def long_histories(numbers, size, largest):
    """Capacities, each with its steps. `size` is past the student's own counts, and `largest` no less."""
    rng, keys = random.Random(0), [f"k{number}" for number in range(largest + 1)]
    lengths = [2, *(int(number) + 1 for number in numbers if 1 < number <= LONGEST_STREAK)]
    for capacity in 2, 3, 8, 40:
        yield capacity, streaks(rng, keys[: capacity + 1 + capacity // 4], lengths if capacity < 8 else [2])

    # Enough uses to wrap a counter that the source gives a size.
    uses = max([9, *(int(number) + 9 for number in numbers if number <= 2**16)])
    rounds = min(uses, 5009)
    yield 2, [("a", 1), *[("a",)] * size, ("b", 2), *[("x",)] * size, ("c", 3), *gets("abc")]
    yield 2, [("a", 1), ("b", 2), *[("b",), ("a", 3), ("a",)] * rounds, ("c", 3), *gets("abc")]
    yield 2, [("a", 1), *[("a",)] * rounds, ("a", 2), ("a",)]
    yield 2, [*((f"k{number}", number) for number in range(uses)), *gets(f"k{uses - back}" for back in (1, 2, 3))]
    yield 2, [step for n in range(rounds) for step in ((f"k{n + 1}", n), (f"k{n}",), (f"k{n + 1}",))]
    for capacity in dict.fromkeys([size, largest]):
        filling = [(key, 0) for key in keys[: capacity + 1]]
        # A use counts even while the cache is nearly empty, so k2 is the one to go.
        filling[3:3] = ("k0",), ("k1", 1)
        yield capacity, [*filling, *gets([*keys[:5], keys[capacity]])]


def mixed_copies(numbers, most):
    """Lists with few values and few times, so full of ties and of copies that agree. The shortest come first."""
    rng = random.Random(0)
    own = [int(number) + 1 for number in numbers if 1 < number < most]
    for length in [*sorted([2, 3, 4, 5, 7, 12] * 30), *own * 3]:
        times = rng.choices([0, 1, 2, 1.7e9, *numbers], k=3)
        yield [(rng.choice("abc"), rng.choice(times)) if rng.random() < 0.8 else None for _ in range(length)]
